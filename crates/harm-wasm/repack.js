// `node repack.js FILE` compresses a tarball again with Zopfli, which writes ordinary gzip about a twentieth smaller.

import { readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";
import { gunzipSync } from "node:zlib";

import zopfli from "@gfx/zopfli";

writeFileSync(
  argv[2],
  await zopfli.gzipAsync(gunzipSync(readFileSync(argv[2])), {
    numiterations: 3,
    blocksplittingmax: 0,
  }),
);
