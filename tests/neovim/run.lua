-- Drives `harm lsp` through Neovim's own client, set up by the lines in docs/editors.md.
-- From the repository's root, with `harm` on the PATH: nvim --clean -l tests/neovim/run.lua

local here = vim.fs.dirname(debug.getinfo(1, "S").source:sub(2))
package.path = here .. "/?.lua;" .. package.path
local editor = require("editor")

local manual = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
vim.cmd("filetype on")
vim.o.swapfile = false
assert(load(manual:match("```lua\n(.-)```")))()

local failures = 0
for _, test in ipairs(require("tests")) do
  local passed, why = xpcall(function()
    editor.in_new_folder(test.run)
  end, debug.traceback)
  io.write(passed and "ok    " or "FAIL  ", test.name, "\n", passed and "" or why .. "\n")
  failures = failures + (passed and 0 or 1)
end
os.exit(failures == 0 and 0 or 1)
