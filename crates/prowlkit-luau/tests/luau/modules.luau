local prowl = require("@prowl")
local kit = require("./kit")

local equal, throws = kit.equal, kit.throws

local function module(name, source, parent)
	local instance = prowl.newScript("ModuleScript", source)
	instance.Name = name
	instance.Parent = parent or game.ReplicatedStorage
	return instance
end

prowl.test("a module runs once, and all who wait for it get its value", function()
	local slow, first = module("Slow", "_G.runs = (_G.runs or 0) + 1 task.wait(1) return {}"), nil
	task.spawn(function()
		first = require(slow)
	end)
	equal(require(slow), first)
	equal(_G.runs, 1)
end)

prowl.test("strings find modules from the script that names them", function()
	local package = module("Package", 'return require("@self/Inner") .. require("./Sibling")')
	module("Inner", 'return "inner " .. require("../Sibling")', package)
	module("Sibling", 'return "sibling "')
	equal(require("@game/ReplicatedStorage/Package"), "inner sibling sibling ")
	throws("no such module", require, "@game/Missing")
	throws("needs Roblox's servers", require, 12345)
end)

prowl.test("a failed module fails all who ask", function()
	for _, source in { "error('at once')", "task.wait() error('later')" } do
		local broken = module("Broken", source)
		throws("experienced an error while loading", require, broken)
		throws("experienced an error while loading", require, broken)
		equal(prowl.takeErrors()[1].script, "ReplicatedStorage.Broken")
	end
	throws("exactly one value", require, module("Empty", ""))
end)

prowl.test("what a module starts outlives the script that required it", function()
	module("Ticker", "_G.ticks = 0 task.spawn(function() while task.wait() do _G.ticks += 1 end end) return 1")
	prowl.newScript("Script", "require(game.ReplicatedStorage.Ticker) script:Destroy()").Parent = workspace
	task.wait(1)
	assert(_G.ticks > 50)
end)
