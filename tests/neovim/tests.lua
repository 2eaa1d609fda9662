local editor = require("editor")

local tests = {}

local function test(name, run)
  table.insert(tests, { name = name, run = run })
end

local function same(found, expected)
  assert(vim.deep_equal(found, expected), vim.inspect(found) .. " is not " .. vim.inspect(expected))
end

local function each(list, field)
  return vim.tbl_map(function(item)
    return item[field]
  end, list)
end

local function completion(position, label)
  local items = editor.ask("completion", { position = position })
  local item = vim.iter(items):find(function(own)
    return own.label == label
  end)
  return assert(item, label .. " is not among " .. vim.inspect(each(items, "label")))
end

test("a slip after an emoji is underlined as it is typed, and its fix mends it", function()
  local rules = editor.open("scrap.ron")
  local before = editor.text()
  editor.type_over("mark wounds", "mark wunds")
  editor.wait_for_underlined(rules, { "wunds" })

  editor.go_to("wunds")
  vim.lsp.buf.code_action({ apply = true })
  editor.wait_for_underlined(rules, {})
  same(editor.text(), before)
end)

test("a warning is a warning", function()
  local rules = editor.open("scrap.ron")
  editor.type_over("tracks: {", 'tracks: { "spare": Flag,')
  editor.wait_for_underlined(rules, { "spare" })
  same(vim.diagnostic.get(rules)[1].severity, vim.diagnostic.severity.WARN)
end)

test("an unsaved change to a base is checked in all that use it", function()
  local fight = editor.open("fight.harm")
  local rules = editor.open("scrap.ron")
  editor.type_over('"hit"', '"strike"')
  editor.wait_for_underlined(fight, { "hit" })
  editor.type_over("Track(", "Trak(")
  editor.wait_for_underlined(fight, { '"house.ron"' })

  -- With the change thrown away, the file on disk counts again.
  vim.cmd("bwipeout! " .. rules)
  editor.wait_for_underlined(fight, {})
end)

test("another program's RON file gets nothing", function()
  local scene = editor.open("scene.ron")
  same(editor.ask("documentSymbol"), {})

  -- Files are checked in turn, so once this one has been, that one has too.
  local fight = editor.open("fight.harm")
  editor.type_over("hit", "hti")
  editor.wait_for_underlined(fight, { "hti" })
  same(vim.diagnostic.get(scene), {})
end)

test("a file in mid-edit has completion, hover and an outline", function()
  local rules = editor.open("scrap.ron")
  local in_steps = editor.type_over('amount + roll luck 1d4"),', "min(amo")
  vim.lsp.util.apply_text_edits({ completion(in_steps, "amount").textEdit }, rules, "utf-16")
  assert(editor.text():find("mark wounds min(amount\n", 1, true))

  same(completion(editor.type_over("max: 6, ", "max: 6, ove"), "overflow").textEdit.newText, "overflow")
  editor.type_over("ove", "")
  same(completion(editor.type_over("Number", "Nu"), "Number").kind, vim.lsp.protocol.CompletionItemKind.Class)

  editor.go_to("wounds min")
  same(editor.ask("hover").contents.value, "wounds\ntrack: a number from 0 to 6\n\nCuts and bruises.")
  local outline = editor.ask("documentSymbol")
  same(each(outline, "name"), { "tracks", "events" })
  same(each(outline[2].children, "name"), { "hit" })
end)

test("dice show their mean and range", function()
  editor.open("scrap.ron")
  editor.go_to("1d4")
  same(editor.ask("hover").contents.value, "1d4\ndice: mean 2.5, from 1 to 4")
end)

local function jump_to_definition(words, file)
  editor.go_to(words)
  vim.lsp.buf.definition()
  editor.wait_until(file, function()
    return vim.fn.expand("%:t") == file
  end)
  return vim.fn.expand("<cword>")
end

test("a definition opens its file, or a copy of a bundled ruleset", function()
  local fight = editor.open("fight.harm")
  same(jump_to_definition("amount", "scrap.ron"), "amount")

  vim.api.nvim_set_current_buf(fight)
  editor.type_over('"house.ron"', "fortuna")
  editor.type_over("measure wounds", "measure clock")
  same(jump_to_definition("clock", "fortuna.ron"), "clock")
end)

test("references and a renaming reach files that are not open", function()
  local rules = editor.open("scrap.ron")
  editor.go_to("wounds amount")
  same(#editor.ask("references", { context = { includeDeclaration = true } }), 5)
  local _, refusal = editor.ask("rename", { newName = "amount" })
  assert(refusal.message:find("try another name"), refusal.message)

  local before = editor.text()
  vim.lsp.buf.rename("cuts")
  editor.wait_until("the renaming", function()
    return editor.text(rules) == before:gsub("wounds", "cuts")
  end)
  assert(editor.text(vim.fn.bufnr("house.ron")):find('"cuts": Change'))
  assert(editor.text(vim.fn.bufnr("fight.harm")):find("measure cuts\nmeasure cuts > 5"))
end)

test("code between quotes is coloured", function()
  local rules = editor.open("scrap.ron")
  for words, expected in pairs({ mark = "keyword", ["wounds amount"] = "property", ["amount +"] = "parameter" }) do
    editor.go_to(words)
    editor.wait_until(words, function()
      return vim.deep_equal(each(vim.lsp.semantic_tokens.get_at_pos(rules) or {}, "type"), { expected })
    end)
  end
end)

test("odds stand beside each measure, and follow an unsaved change to the rules", function()
  local fight = editor.open("fight.harm")
  editor.wait_for_hints(fight, { "mean 4.5000", "25.00%" })
  vim.cmd.split()
  editor.open("scrap.ron")
  editor.type_over("1d4", "1d6")
  editor.wait_for_hints(fight, { "mean 5.5000", "50.00%" })

  -- And when the scenario was out of sight at the time.
  vim.cmd.only()
  editor.type_over("1d6", "1d2")
  vim.cmd.buffer(fight)
  editor.wait_for_hints(fight, { "mean 3.5000", "0.00%" })
end)

return tests
