local prowl = require("@prowl")
local kit = require("./kit")

local equal = kit.equal

-- Runs `source` beside a well-behaved script, and returns the one error that it must cause.
local function stopped(source)
	_G.beats = 0
	prowl.newScript("Script", "while task.wait() do _G.beats += 1 end").Parent = workspace
	local rogue = prowl.newScript("Script", source)
	rogue.Name, rogue.Parent = "Rogue", workspace
	local errors = prowl.waitUntil(function()
		local errors = prowl.takeErrors()
		return #errors > 0 and errors
	end)
	local beats = _G.beats
	task.wait(0.5)
	assert(#errors == 1 and #prowl.takeErrors() == 0 and _G.beats > beats + 25)
	equal(errors[1].script, "Workspace.Rogue")
	return errors[1].message
end

for name, source in
	{
		["an endless loop"] = "while true do end",
		["an endless loop that catches its error"] = "while true do pcall(function() while true do end end) end",
		["an endless loop of threads"] = "while true do task.spawn(function() end) end",
		["an endless loop in a metamethod"] = "print(setmetatable({}, { __tostring = function() repeat until false end }))",
		["an endless pattern match"] = "string.find(('a'):rep(99), ('a*'):rep(30) .. 'b')",
		["an endless encoding"] = "local t = {} for _ = 1, 60 do t = { t, t } end game.HttpService:JSONEncode(t)",
	}
do
	prowl.test(`{name} is stopped`, function()
		assert(stopped(source):find("Script timeout"))
	end)
end

for name, source in
	{
		["strings"] = "local t = {} while task.wait() do table.insert(t, ('x'):rep(1e6) .. #t) end",
		["one huge string"] = "local text = ('x'):rep(1e9) print(#text)",
		["instances"] = "while task.wait() do for _ = 1, 500 do Instance.new('Folder', script) end end",
		["attributes"] = "local s = ('x'):rep(1e5) for i = 1, 1e6 do script:SetAttribute(`a{i}`, s) end",
		["connections"] = "while task.wait() do for _ = 1, 500 do workspace.Changed:Connect(print) end end",
	}
do
	prowl.test(`a hoard of {name} is stopped`, function()
		assert(stopped(source):find("out of memory"))
	end)
end

prowl.test("a heap of parts goes with the script that was stopped for making it", function()
	stopped("while true do Instance.new('Part', workspace) end")
	equal(workspace:FindFirstChild("Part"), nil)
end)

prowl.test("endless recursion is an error like any other", function()
	assert(stopped("local function f() task.defer(f) end f()"):find("re%-entrancy"))
	assert(stopped("local function f() return 1 + f() end f()"):find("stack overflow"))
end)

prowl.test("instances that nothing holds are no hoard, and those that are held survive", function()
	local kept = Instance.new("ObjectValue")
	kept.Value = kit.make("Part", { Name = "Linked" }, Instance.new("Model"))
	for _ = 1, 40 do
		for _ = 1, 500 do
			Instance.new("Part")
		end
		task.wait()
	end
	equal(kept.Value:GetFullName(), "Model.Linked")
end)

prowl.test("scripts reach no file, process or other code", function()
	local globals = getfenv()
	equal(globals.io or globals.package or globals.dofile or globals.os.execute or globals.os.getenv, nil)
	kit.throws("not available", loadstring, "return 1")
end)
