-- What a user does in the editor, and what they then see.

local editor = {}

local PATIENCE_MS = 30000

local FILES = {
  ["scrap.ron"] = [[
Ruleset(
    format: 1,
    name: "Scrap 🗡",
    tracks: {
        "wounds": Track(max: 6, about: "Cuts and bruises."),
    },
    events: {
        "hit": Event(about: "🗡🗡", takes: { "amount": Number }, then: "mark wounds amount + roll luck 1d4"),
    },
)]],
  ["house.ron"] = [[
Ruleset(format: 1, name: "House", extends: "scrap.ron", tracks: { "wounds": Change(max: 9) })]],
  ["fight.harm"] = [[
use "house.ron"
hit amount=2
measure wounds
measure wounds > 5 # badly]],
  ["scene.ron"] = "(entities: { 0: (scale: 1.5",
}

function editor.wait_until(what, holds)
  assert(vim.wait(PATIENCE_MS, holds, 10), "gave up waiting for " .. what)
end

--- Runs a test among new copies of the files, whose lines end as they do on Windows.
function editor.in_new_folder(run)
  vim.cmd("silent! %bwipeout!")
  local folder = vim.fn.tempname() .. " é"
  vim.fn.mkdir(folder, "p")
  vim.fn.chdir(folder)
  for name, text in pairs(FILES) do
    vim.fn.writefile(vim.split(text:gsub("\n", "\r\n") .. "\r", "\n"), name)
  end
  run()
end

function editor.open(name)
  vim.cmd.edit(name)
  editor.wait_until("the server", function()
    return #vim.lsp.get_clients({ bufnr = 0 }) > 0
  end)
  return vim.api.nvim_get_current_buf()
end

function editor.text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), "\n")
end

--- Puts the cursor at the start of the first place that reads so.
function editor.go_to(words)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. words, "c") > 0, words)
end

--- Types `new` over `old`, with no save, and gives the position just after it.
function editor.type_over(old, new)
  editor.go_to(old)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, column + #old, { new })
  local line = vim.api.nvim_get_current_line()
  return { line = row - 1, character = vim.str_utfindex(line, "utf-16", column + #new) }
end

--- At the cursor, unless a position is given.
function editor.ask(method, more)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
  local _, response = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, PATIENCE_MS)))
  return response.result, response.err
end

--- Waits until the texts that are underlined in a buffer are these.
function editor.wait_for_underlined(buffer, expected)
  editor.wait_until(vim.inspect(expected) .. " to be underlined", function()
    local underlined = vim.tbl_map(function(own)
      return vim.api.nvim_buf_get_text(buffer, own.lnum, own.col, own.end_lnum, own.end_col, {})[1]
    end, vim.diagnostic.get(buffer))
    return vim.deep_equal(underlined, expected)
  end)
end

function editor.wait_for_hints(buffer, expected)
  editor.wait_until(vim.inspect(expected), function()
    local labels = vim.tbl_map(function(own)
      return own.inlay_hint.label
    end, vim.lsp.inlay_hint.get({ bufnr = buffer }))
    return vim.deep_equal(labels, expected)
  end)
end

return editor
