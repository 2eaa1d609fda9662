// Runs both grammars in the tokenizer that VS Code uses.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
await oniguruma.loadWASM(
  readFileSync("node_modules/vscode-oniguruma/release/onig.wasm").buffer,
);
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) => {
    const { path } = manifest.contributes.grammars.find(
      (grammar) => grammar.scopeName === scope,
    );
    return JSON.parse(readFileSync(path, "utf8"));
  },
});

/** Each coloured stretch, as the first word of its scope and then its text. */
async function colours(scope, text) {
  const grammar = await registry.loadGrammar(scope);
  const found = [];
  let state = textmate.INITIAL;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    for (const { scopes, startIndex, endIndex } of tokens) {
      const [kind] = scopes.at(-1).split(".");
      const words = line.slice(startIndex, endIndex);
      if (!["source", "meta"].includes(kind) && words !== '"')
        found.push(`${kind} ${words}`);
    }
    state = ruleStack;
  }
  return { found, depth: state.depth };
}

test("a scenario's keywords, dice and comments are coloured", async () => {
  const { found } = await colours(
    "source.harm",
    "repeat until dead { try hit 2d6! target=bo } # ouch",
  );
  assert.deepEqual(found, [
    "keyword repeat",
    "keyword until",
    "keyword try",
    "constant 2d6!",
    "keyword =",
    "comment # ouch",
  ]);
});

test("in a ruleset, steps are code and an about is not", async () => {
  const text = `Ruleset(events: { "hit": Event(about: "Hit or miss",\nrefused_if: { "not up": "Down or out" }, then: "mark hp 1; note 'It's in'")`;
  const { found } = await colours("source.harm-ruleset", text);
  for (const expected of [
    "string Hit or miss",
    "keyword not",
    "string Down or out",
    "keyword mark",
    "constant 1",
    "string It's in",
    "entity Event",
  ]) {
    assert.ok(found.includes(expected), `${expected} in ${found}`);
  }
});

test("in another program's RON, quoted text is only text", async () => {
  const { found } = await colours(
    "source.harm-ruleset",
    'Scene(label: "mark 1 or 2")',
  );
  assert.deepEqual(found, [
    "entity Scene",
    "support label",
    "string mark 1 or 2",
  ]);
});

test("no bundled ruleset leaves anything open", async () => {
  const { depth } = await colours("source.harm-ruleset", "Ruleset()");
  for (const name of readdirSync("../../rulesets").filter((name) =>
    name.endsWith(".ron"),
  )) {
    const coloured = await colours(
      "source.harm-ruleset",
      readFileSync(`../../rulesets/${name}`, "utf8"),
    );
    assert.equal(coloured.depth, depth, name);
  }
});
