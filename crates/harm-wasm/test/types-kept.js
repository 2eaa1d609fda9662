// Whether one set of TypeScript declarations keeps another.
//
// Assignability cannot say: a class with private fields fits only itself, and a release may add kinds to a union.
// So the two are walked side by side. What harm gives may gain fields and kinds, and what it takes may only widen.

import ts from "typescript";

const GIVEN = "given";
const TAKEN = "taken";
/** An exported type, met on its own. It is held more strictly wherever a function gives or takes it. */
const NAMED = "named";

/** Each way in which the module at `todayPath` breaks a program that was written against the one at `frozenPath`. */
export function breaks(frozenPath, todayPath) {
  const options = {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    lib: ["lib.esnext.d.ts", "lib.dom.d.ts"],
    types: [],
  };
  const program = ts.createProgram([frozenPath, todayPath], options);
  const checker = program.getTypeChecker();
  const today = exported(program, todayPath);
  return [...exported(program, frozenPath)].flatMap(([name, symbol]) => {
    const counterpart = today.get(name);
    if (!counterpart) return [`${name} is gone`];
    if (symbol.flags & ts.SymbolFlags.Value) {
      return compare(
        program,
        checker.getTypeOfSymbol(symbol),
        checker.getTypeOfSymbol(counterpart),
        GIVEN,
        name,
      );
    }
    const declared = (of) => checker.getDeclaredTypeOfSymbol(of);
    return compare(
      program,
      declared(symbol),
      declared(counterpart),
      NAMED,
      name,
    );
  });
}

function exported(program, path) {
  const checker = program.getTypeChecker();
  const symbols = checker.getExportsOfModule(
    checker.getSymbolAtLocation(program.getSourceFile(path)),
  );
  const resolved = (symbol) =>
    symbol.flags & ts.SymbolFlags.Alias
      ? checker.getAliasedSymbol(symbol)
      : symbol;
  return new Map(symbols.map((symbol) => [symbol.name, resolved(symbol)]));
}

/** Intersecting two unions leaves members such as `string & Source`, which no value has. */
const isImpossible = (type) =>
  type.isIntersection() && !type.types.every(isStructured);
const members = (type) =>
  type.isUnion()
    ? type.types.filter((member) => !isImpossible(member))
    : [type];
const isOptional = (symbol) => Boolean(symbol.flags & ts.SymbolFlags.Optional);
const isStructured = (type) =>
  Boolean(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection));
const flipped = (role) =>
  ({ [GIVEN]: TAKEN, [TAKEN]: GIVEN, [NAMED]: NAMED })[role];

function compare(program, frozenType, todayType, startingRole, name) {
  const checker = program.getTypeChecker();
  /** The pairs that are being compared. A recursive type that comes back to one is taken to hold there. */
  const open = [];
  const show = (type) => checker.typeToString(type);
  const isBuiltIn = (type) =>
    checker.isTupleType(type) ||
    type.symbol?.declarations?.some((node) =>
      program.isSourceFileDefaultLibrary(node.getSourceFile()),
    );
  /** `Partial<…>` and `Record<…>` are declared by TypeScript, but their fields are ours. */
  const hasOwnFields = (type) =>
    isStructured(type) &&
    (!isBuiltIn(type) || type.objectFlags & ts.ObjectFlags.Mapped);

  function types(frozen, today, role, path) {
    if (
      frozen === today ||
      open.some(
        (pair) =>
          pair.frozen === frozen && pair.today === today && pair.role === role,
      )
    ) {
      return [];
    }
    open.push({ frozen, today, role });
    const found =
      frozen.isUnion() || today.isUnion()
        ? union(frozen, today, role, path)
        : one(frozen, today, role, path);
    open.pop();
    return found;
  }

  function union(frozen, today, role, path) {
    const matched = new Set();
    const found = members(frozen).flatMap((member) => {
      const tries = members(today).map((other) => ({
        other,
        faults: types(member, other, role, path),
      }));
      const kept = tries.filter(({ faults }) => faults.length === 0);
      for (const { other } of kept) matched.add(other);
      return kept.length > 0 ? [] : [`${path} no longer has ${show(member)}`];
    });
    if (role !== GIVEN || found.length > 0) return found;
    const isNewKind = (type) =>
      members(frozen).some(
        (old) =>
          (old.isStringLiteral() && type.isStringLiteral()) ||
          (hasOwnFields(old) && hasOwnFields(type)),
      );
    const surprises = members(today).filter(
      (type) => !matched.has(type) && !isNewKind(type),
    );
    return surprises.map((type) => `${path} may now be ${show(type)}`);
  }

  function one(frozen, today, role, path) {
    if (hasOwnFields(frozen) && hasOwnFields(today)) {
      return [
        ...fields(frozen, today, role, path),
        ...calls(frozen, today, role, path),
      ];
    }
    const changed = [`${path} was ${show(frozen)}, and is now ${show(today)}`];
    if (!isStructured(frozen) || !isStructured(today))
      return show(frozen) === show(today) ? [] : changed;
    // An array, a tuple, a promise or the like.
    const before = checker.getTypeArguments(frozen);
    const after = checker.getTypeArguments(today);
    if (frozen.symbol !== today.symbol || before.length !== after.length)
      return changed;
    return before.flatMap((argument, at) =>
      types(argument, after[at], role, `${path}[]`),
    );
  }

  function fields(frozen, today, role, path) {
    const found = [];
    for (const field of frozen
      .getProperties()
      .filter(({ name }) => !name.startsWith("#"))) {
      const at = `${path}.${field.name}`;
      const counterpart = today.getProperty(field.name);
      if (!counterpart) found.push(`${at} is gone`);
      else
        found.push(
          ...types(
            checker.getTypeOfSymbol(field),
            checker.getTypeOfSymbol(counterpart),
            role,
            at,
          ),
        );
    }
    for (const field of today.getProperties()) {
      const isNeeded =
        role === TAKEN && !isOptional(field) && !frozen.getProperty(field.name);
      if (isNeeded)
        found.push(`${path}.${field.name} is new, and cannot be left out`);
    }
    const indexed = frozen.getStringIndexType();
    if (indexed)
      found.push(
        ...types(
          indexed,
          today.getStringIndexType() ?? checker.getNeverType(),
          role,
          `${path}[]`,
        ),
      );
    return found;
  }

  function calls(frozen, today, role, path) {
    return [ts.SignatureKind.Call, ts.SignatureKind.Construct].flatMap((kind) =>
      checker.getSignaturesOfType(frozen, kind).flatMap((old) => {
        const tries = checker
          .getSignaturesOfType(today, kind)
          .map((other) => signature(old, other, role, path));
        return tries.some((faults) => faults.length === 0)
          ? []
          : (tries[0] ?? [`${path} cannot be called`]);
      }),
    );
  }

  function signature(frozen, today, role, path) {
    const found = types(
      frozen.getReturnType(),
      today.getReturnType(),
      role,
      `${path}()`,
    );
    if (role === GIVEN && today.minArgumentCount > frozen.minArgumentCount)
      found.push(`${path} needs more arguments`);
    frozen.parameters.forEach((parameter, position) => {
      const at = `${path}(${parameter.name})`;
      const counterpart = today.parameters[position];
      const typeOf = (symbol) => checker.getTypeOfSymbol(symbol);
      found.push(
        ...(counterpart
          ? types(typeOf(parameter), typeOf(counterpart), flipped(role), at)
          : [`${at} is gone`]),
      );
    });
    return found;
  }

  return types(frozenType, todayType, startingRole, name);
}
