// Why, tune, levers and render. Each reply is also held to its declared type.

import assert from "node:assert/strict";
import { test } from "node:test";

import * as harm from "harm-wasm";

import { assertDeclared } from "./declared-types.js";

// Only a miracle saves the character: 2d6 of 11 or more, unless that setting is changed.
const scenario = {
  text: `use fortuna
    character clock=5
    repeat 1 { harm 1 }
    measure dead
    measure left = clock given not dead each round
    target dead 70% to 85%`,
};
const axes = [{ name: "miracle_on", values: "7..12" }];

test("why, tune and levers give their figures", () => {
  const why = harm.why({ scenario, measure: "dead" });
  assert.equal(why.causes[0]?.chance.toFixed(4), "0.9167");

  const tuning = harm.tune({ scenario, axes });
  const fits = tuning.fits.map((point) => point.values.miracle_on);
  assert.deepEqual(fits, [9, 10]);

  const levers = harm.levers({ scenario, measure: "dead" });
  const miracle = levers.levers.find(({ name }) => name === "miracle_on");
  assert.equal(miracle?.down?.toFixed(4), "0.8333");
  assertDeclared({ Why: [why], Tuning: [tuning], Levers: [levers] });
});

test("each can be sampled", () => {
  const sampled = { scenario, trials: 200 };
  const why = harm.why({ ...sampled, measure: "dead" });
  assert.equal(why.method, "sampled");
  assertDeclared({
    Why: [why],
    Tuning: [harm.tune({ ...sampled, axes })],
    Levers: [harm.levers({ ...sampled, measure: "dead" })],
  });
});

test("an answer can be had as a page", () => {
  const page = harm.render("tune", { scenario, axes }, "html");
  assert.match(page, /<svg.*<table/s);
});
