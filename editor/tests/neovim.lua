-- The language server through Neovim, set up by the lines in the manual. `.ci/editors neovim` runs it.
local project, manual = arg[1], arg[2]
assert(loadstring(table.concat(vim.fn.readfile(manual), "\n"):match("```lua\n(.-)```")))()
vim.cmd("filetype on")
vim.o.swapfile = false

local function wait(what, holds)
  assert(vim.wait(120000, holds, 50), "never: " .. what)
end

local function open(path)
  vim.cmd.edit(vim.fn.fnameescape(project .. "/" .. path))
  wait("attached", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, false), "\n")
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
end

local function ask(method)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  return select(2, next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 120000))).result
end

open("behaviours/survival/trickster.ron")
local trickster, original = vim.api.nvim_get_current_buf(), text()

-- A slip after a character of two UTF-16 units and four bytes.
vim.cmd([[%s/"close_in": "rotate(direction(self, aim)/\/* 🦊 *\/ "close_in": "rotate(direction(self, aimm)/]])
wait("an error", function() return #vim.diagnostic.get(0) == 1 end)
local slip = vim.diagnostic.get(0)[1]
assert(vim.api.nvim_buf_get_text(0, slip.lnum, slip.col, slip.end_lnum, slip.end_col, {})[1] == "aimm")
go_to("aimm")
vim.lsp.buf.code_action({ apply = true })
wait("mended", function() return #vim.diagnostic.get(0) == 0 end)
vim.cmd([[%s/\/\* 🦊 \*\/ //]])
assert(text() == original)

go_to("self, \\zsaim")
assert(ask("hover").contents.value:find("inherited from enemy"))
assert(ask("signatureHelp").signatures[1].label:find("^direction%("))
assert(vim.iter(ask("completion")):any(function(item) return item.label == "aggression" end))
wait("colours", function() return vim.tbl_get(vim.lsp.semantic_tokens.get_at_pos() or {}, 1, "type") == "variable" end)

vim.lsp.buf.rename("目標")
wait("renamed", function() return text():find("self, 目標") end)
vim.lsp.buf.definition()
wait("in the parent", function() return vim.api.nvim_buf_get_name(0):find("enemy.ron$") end)
assert(vim.api.nvim_get_current_line():find('"目標": "target.pos'))
local parent = text()
vim.cmd([[%s/^ *//]])
vim.lsp.buf.format({ timeout_ms = 120000 })
assert(text() == parent)
vim.cmd.wall()
local checked = vim.system({ "tropism", "check", project }):wait()
assert(checked.stdout:find("no problems"), checked.stdout)

-- The real editor, paused on a trickster.
vim.api.nvim_set_current_buf(trickster)
local function hints()
  return table.concat(vim.tbl_map(function(it) return it.inlay_hint.label end, vim.lsp.inlay_hint.get({ bufnr = 0 })), "|")
end
local editor = vim.system({ "tropism", vim.api.nvim_buf_get_name(0), "--tick", "200" })
local is_shown = vim.wait(120000, function() return hints():find("at tick 200") and hints():find("weighs") end, 50)
print(hints())
editor:kill("sigkill")
assert(is_shown, "no live values")
wait("values gone with the editor", function() return hints() == "" end)

vim.fn.writefile({ "(resources: {}, entities: { 1: (components: {}) })" }, project .. "/level.scn.ron")
open("level.scn.ron")
assert(ask("hover") == nil and #vim.diagnostic.get() == 0)
print("\nNeovim passed\n")
