// Finds where one set of TypeScript declarations breaks programs that were written against another.
//
// Assignability cannot say: a class with private fields fits only itself, and a release may add
// kinds to a union. So the two are walked side by side. What harm gives may gain fields and kinds,
// and what it takes may only widen.

import assert from "node:assert/strict";

import ts from "typescript";

/**
 * Which way a value travels: harm gives it, or takes it. An exported type that is met on its own
 * is only `named`, and is held more strictly wherever a function gives or takes it.
 * @typedef {"given" | "taken" | "named"} Role
 */

/**
 * Where the walk is. `path` is how a fault there is reported, such as `odds(request).files`.
 * @typedef {{ role: Role, path: string }} Place
 */

/**
 * A function's arguments travel the other way from the function.
 * @type {Record<Role, Role>}
 */
const ROLE_OF_ARGUMENTS = { given: "taken", taken: "given", named: "named" };

/**
 * Each way in which today's module breaks a program that was written against the frozen one.
 * @param {string} frozenPath
 * @param {string} todayPath
 * @returns {string[]}
 */
export function breakingChanges(frozenPath, todayPath) {
  const program = ts.createProgram([frozenPath, todayPath], {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    lib: ["lib.esnext.d.ts", "lib.dom.d.ts"],
    types: [],
  });
  const comparison = new Comparison(program);
  const todayExports = exportsOf(program, todayPath);
  const faults = [];
  for (const [name, frozen] of exportsOf(program, frozenPath)) {
    const today = todayExports.get(name);
    if (today) faults.push(...comparison.exports(frozen, today, name));
    else faults.push(`${name} is gone`);
  }
  return faults;
}

/**
 * What a module exports, by name, with re-exports followed to their declarations.
 * @param {ts.Program} program
 * @param {string} path
 */
function exportsOf(program, path) {
  const checker = program.getTypeChecker();
  const file = program.getSourceFile(path);
  const module = file && checker.getSymbolAtLocation(file);
  assert.ok(module, `${path} is not a module`);

  /** @type {Map<string, ts.Symbol>} */
  const symbols = new Map();
  for (const symbol of checker.getExportsOfModule(module)) {
    const isAlias = symbol.flags & ts.SymbolFlags.Alias;
    symbols.set(
      symbol.name,
      isAlias ? checker.getAliasedSymbol(symbol) : symbol,
    );
  }
  return symbols;
}

/** Each public method compares one part of the two modules, and gives the faults that it finds. */
class Comparison {
  #program;
  #checker;
  /**
   * The pairs that are being compared. A recursive type that comes back to one holds there.
   * @type {{ frozen: ts.Type, today: ts.Type, role: Role }[]}
   */
  #inProgress = [];

  /** @param {ts.Program} program */
  constructor(program) {
    this.#program = program;
    this.#checker = program.getTypeChecker();
  }

  /**
   * @param {ts.Symbol} frozen
   * @param {ts.Symbol} today
   * @param {string} path
   */
  exports(frozen, today, path) {
    if (frozen.flags & ts.SymbolFlags.Value) {
      return this.values(frozen, today, { role: "given", path });
    }
    const frozenType = this.#checker.getDeclaredTypeOfSymbol(frozen);
    const todayType = this.#checker.getDeclaredTypeOfSymbol(today);
    return this.types(frozenType, todayType, { role: "named", path });
  }

  /**
   * Compares a function, a class, a field or a parameter.
   * @param {ts.Symbol} frozen
   * @param {ts.Symbol | undefined} today
   * @param {Place} place
   */
  values(frozen, today, place) {
    if (!today) return [`${place.path} is gone`];
    const frozenType = this.#checker.getTypeOfSymbol(frozen);
    const todayType = this.#checker.getTypeOfSymbol(today);
    return this.types(frozenType, todayType, place);
  }

  /**
   * @param {ts.Type} frozen
   * @param {ts.Type} today
   * @param {Place} place
   * @returns {string[]}
   */
  types(frozen, today, place) {
    const { role } = place;
    const isInProgress = this.#inProgress.some(
      (pair) =>
        pair.frozen === frozen && pair.today === today && pair.role === role,
    );
    if (frozen === today || isInProgress) return [];

    this.#inProgress.push({ frozen, today, role });
    const faults =
      frozen.isUnion() || today.isUnion()
        ? this.unions(frozen, today, place)
        : this.nonUnions(frozen, today, place);
    this.#inProgress.pop();
    return faults;
  }

  /**
   * Every frozen member must be kept. What harm gives may gain only members that are new kinds.
   * @param {ts.Type} frozen
   * @param {ts.Type} today
   * @param {Place} place
   */
  unions(frozen, today, place) {
    const faults = [];
    const added = new Set(members(today));
    for (const member of members(frozen)) {
      const keepers = members(today).filter(
        (candidate) => this.types(member, candidate, place).length === 0,
      );
      if (keepers.length === 0) {
        faults.push(`${place.path} no longer has ${this.#show(member)}`);
      }
      for (const keeper of keepers) added.delete(keeper);
    }
    if (place.role !== "given" || faults.length > 0) return faults;

    return [...added]
      .filter((member) => !this.#isNewKind(member, frozen))
      .map((member) => `${place.path} may now be ${this.#show(member)}`);
  }

  /**
   * @param {ts.Type} frozen
   * @param {ts.Type} today
   * @param {Place} place
   */
  nonUnions(frozen, today, place) {
    if (this.#hasOwnFields(frozen) && this.#hasOwnFields(today)) {
      return [
        ...this.fields(frozen, today, place),
        ...this.indexes(frozen, today, place),
        ...this.overloads(frozen, today, ts.SignatureKind.Call, place),
        ...this.overloads(frozen, today, ts.SignatureKind.Construct, place),
      ];
    }
    if (isStructured(frozen) && isStructured(today)) {
      return this.containers(frozen, today, place);
    }
    if (this.#show(frozen) === this.#show(today)) return [];
    return [this.#changed(frozen, today, place)];
  }

  /**
   * Compares arrays, tuples, promises and the like by what they hold.
   * @param {ts.Type} frozen
   * @param {ts.Type} today
   * @param {Place} place
   */
  containers(frozen, today, place) {
    const frozenItems = this.#typeArguments(frozen);
    const todayItems = this.#typeArguments(today);
    if (
      frozen.symbol !== today.symbol ||
      frozenItems.length !== todayItems.length
    ) {
      return [this.#changed(frozen, today, place)];
    }
    return frozenItems.flatMap((item, index) => {
      const todayItem = todayItems[index] ?? this.#checker.getNeverType();
      return this.types(item, todayItem, within(place, "[]"));
    });
  }

  /**
   * @param {ts.Type} frozen
   * @param {ts.Type} today
   * @param {Place} place
   */
  fields(frozen, today, place) {
    const faults = [];
    for (const field of frozen.getProperties()) {
      if (field.name.startsWith("#")) continue;
      const todayField = today.getProperty(field.name);
      faults.push(
        ...this.values(field, todayField, within(place, `.${field.name}`)),
      );
    }
    if (place.role !== "taken") return faults;

    for (const field of today.getProperties()) {
      const isOptional = field.flags & ts.SymbolFlags.Optional;
      if (!isOptional && !frozen.getProperty(field.name)) {
        faults.push(
          `${place.path}.${field.name} is new, and cannot be left out`,
        );
      }
    }
    return faults;
  }

  /**
   * Compares the values of a `Record<string, …>`.
   * @param {ts.Type} frozen
   * @param {ts.Type} today
   * @param {Place} place
   */
  indexes(frozen, today, place) {
    const frozenValue = frozen.getStringIndexType();
    if (!frozenValue) return [];
    const todayValue =
      today.getStringIndexType() ?? this.#checker.getNeverType();
    return this.types(frozenValue, todayValue, within(place, "[]"));
  }

  /**
   * Each frozen signature must be kept by one of today's.
   * @param {ts.Type} frozen
   * @param {ts.Type} today
   * @param {ts.SignatureKind} kind
   * @param {Place} place
   */
  overloads(frozen, today, kind, place) {
    const candidates = this.#checker.getSignaturesOfType(today, kind);
    const faults = [];
    for (const signature of this.#checker.getSignaturesOfType(frozen, kind)) {
      const attempts = candidates.map((candidate) =>
        this.signatures(signature, candidate, place),
      );
      if (attempts.some((attempt) => attempt.length === 0)) continue;
      faults.push(...(attempts[0] ?? [`${place.path} cannot be called`]));
    }
    return faults;
  }

  /**
   * @param {ts.Signature} frozen
   * @param {ts.Signature} today
   * @param {Place} place
   */
  signatures(frozen, today, place) {
    const faults = this.types(
      frozen.getReturnType(),
      today.getReturnType(),
      within(place, "()"),
    );
    if (
      place.role === "given" &&
      requiredArguments(today) > requiredArguments(frozen)
    ) {
      faults.push(`${place.path} needs more arguments`);
    }
    const role = ROLE_OF_ARGUMENTS[place.role];
    for (const [index, parameter] of frozen.parameters.entries()) {
      const path = `${place.path}(${parameter.name})`;
      faults.push(
        ...this.values(parameter, today.parameters[index], { role, path }),
      );
    }
    return faults;
  }

  /**
   * Whether this is one more name in a union of names, or one more object in a union of objects.
   * @param {ts.Type} added
   * @param {ts.Type} union
   */
  #isNewKind(added, union) {
    if (added.isStringLiteral()) {
      return members(union).some((member) => member.isStringLiteral());
    }
    return (
      this.#hasOwnFields(added) &&
      members(union).some((member) => this.#hasOwnFields(member))
    );
  }

  /** @param {ts.Type} type */
  #hasOwnFields(type) {
    // `Partial<…>` and `Record<…>` are declared by TypeScript, but their fields are ours.
    return isStructured(type) && (!this.#isBuiltIn(type) || isMapped(type));
  }

  /** @param {ts.Type} type */
  #isBuiltIn(type) {
    if (this.#checker.isTupleType(type)) return true;
    const declarations = type.getSymbol()?.declarations ?? [];
    return declarations.some((node) =>
      this.#program.isSourceFileDefaultLibrary(node.getSourceFile()),
    );
  }

  /** @param {ts.Type} type */
  #typeArguments(type) {
    return this.#checker.getTypeArguments(
      /** @type {ts.TypeReference} */ (type),
    );
  }

  /**
   * @param {ts.Type} frozen
   * @param {ts.Type} today
   * @param {Place} place
   */
  #changed(frozen, today, place) {
    return `${place.path} was ${this.#show(frozen)}, and is now ${this.#show(today)}`;
  }

  /** @param {ts.Type} type */
  #show(type) {
    return this.#checker.typeToString(type);
  }
}

/**
 * @param {Place} place
 * @param {string} step
 * @returns {Place}
 */
function within({ role, path }, step) {
  return { role, path: path + step };
}

/**
 * A union's members. Any other type is its own only member.
 * @param {ts.Type} type
 */
function members(type) {
  if (!type.isUnion()) return [type];
  return type.types.filter((member) => !isImpossible(member));
}

/**
 * Intersecting two unions leaves members such as `string & Source`, which no value has.
 * @param {ts.Type} type
 */
function isImpossible(type) {
  return type.isIntersection() && !type.types.every(isStructured);
}

/** @param {ts.Type} type */
function isStructured(type) {
  return Boolean(
    type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection),
  );
}

/** @param {ts.Type} type */
function isMapped(type) {
  const { objectFlags } = /** @type {ts.ObjectType} */ (type);
  return Boolean(objectFlags & ts.ObjectFlags.Mapped);
}

/** @param {ts.Signature} signature */
function requiredArguments(signature) {
  const parameters = signature.getDeclaration().parameters;
  return parameters.filter(
    (parameter) => !parameter.questionToken && !parameter.dotDotDotToken,
  ).length;
}
