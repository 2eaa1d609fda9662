import assert from "node:assert/strict";
import { test } from "node:test";

import { EditedFile, HarmError } from "harm-wasm";

import { assertDeclared } from "./declared-types.js";

const text = "use fortuna # 🗡\r\nlet blow = 1d4\r\nharm blow\r\nmeasure clok";
/** @param {string} text */
const edited = (text) =>
  new EditedFile({ file: "s.harm", files: { "s.harm": text } });

test("a half-typed file has completions, fixes and colours", () => {
  const file = edited(text);
  const { at, items } = file.completions(text.length);
  assert.equal(text.slice(...at.utf16), "clok");
  assert.equal(items.find((item) => item.name === "clock")?.sort, "track");
  assert.equal(file.problems()[0]?.fix?.text, "clock");
  assertDeclared({
    Completions: [{ at, items }],
    Problem: file.problems(),
    Token: file.tokens(),
    Heading: file.headings(),
  });
  assert.equal(file.tokens()[0]?.sort, "keyword");
  assert.deepEqual(
    file.headings().map((heading) => heading.name),
    ["blow", "clok"],
  );
});

test("a name can be looked up and changed", () => {
  const file = edited(text.replace("clok", "clock"));
  const use = text.lastIndexOf("blow");
  assert.equal(
    file.hover(text.indexOf("1d4"))?.detail,
    "dice: mean 2.5, from 1 to 4",
  );
  assert.equal(file.definitions(use)[0]?.line, 2);
  assert.equal(file.references({ line: 3, column: 6 }).length, 2);
  assert.equal(file.rename(use, "cut").length, 2);
  assertDeclared({
    Hover: [file.hover(use)],
    Mention: file.references(use),
    Edit: file.rename(use, "cut"),
    MeasureOdds: file.measureOdds(),
  });
  assert.throws(() => file.rename(use, "two words"), HarmError);
  assert.equal(file.measureOdds()[0]?.text, "mean 2.5000");
});
