local prowl = require("@prowl")
local kit = require("./kit")

local equal, near = kit.equal, kit.near
local RunService = game:GetService("RunService")

local function start(source, parent)
	local instance = prowl.newScript("Script", source)
	instance.Parent = parent or workspace
	return instance
end

prowl.test("a frame has Roblox's order", function()
	task.wait()
	local order = {}
	delay(0, function()
		table.insert(order, "legacy")
		for _, name in { "Heartbeat", "PostSimulation", "PreSimulation", "PreAnimation" } do
			RunService[name]:Once(function()
				table.insert(order, name)
			end)
		end
	end)
	task.delay(2 / 60, table.insert, order, "task")
	task.wait(0.1)
	equal(table.concat(order, " "), "legacy PreAnimation PreSimulation PostSimulation task Heartbeat")
end)

prowl.test("a server has no render step", function()
	kit.throws("only be used on the client", RunService.RenderStepped.Wait, RunService.RenderStepped)
end)

prowl.test("waits return the time that they took", function()
	near(task.wait(), 1 / 60)
	near(task.wait(0.5), 0.5)
	near(task.wait(math.huge), 1 / 60)
	local waited, now = wait()
	near(waited, 2 / 60)
	near(now, time())
end)

prowl.test("a cancelled thread never resumes, even if it cancels itself", function()
	local reached = {}
	task.cancel(task.delay(0.1, table.insert, reached, "delay"))
	task.spawn(function()
		task.cancel(coroutine.running())
		table.insert(reached, "until it yields")
		task.wait()
		table.insert(reached, "after")
	end)
	task.wait(1)
	equal(table.concat(reached, ", "), "until it yields")
end)

prowl.test("a handler that yields or fails holds up no other", function()
	local event, count = Instance.new("BindableEvent"), 0
	event.Event:Connect(task.wait)
	event.Event:Connect(function()
		error("broken")
	end)
	event.Event:Connect(function()
		count += 1
	end)
	event:Fire()
	event:Fire()
	equal(count, 2)
	equal(prowl.takeErrors()[1].message, "broken")
end)

prowl.test("a handler that sets itself off is cut short", function()
	local value = Instance.new("IntValue")
	value.Changed:Connect(function()
		value.Value += 1
	end)
	value.Value = 1
	equal(value.Value, 11)
	assert(prowl.takeErrors()[1].message:find("re%-entrancy"))
end)

prowl.test("a loop that works for two milliseconds ends", function()
	local began = os.clock()
	repeat
	until os.clock() - began > 0.002
	equal(os.date("%Y %H", os.time()), "2026 12")
end)

prowl.test("errors of the engine are text however they are caught", function()
	local function fail()
		return workspace.Nothing
	end
	equal(type(select(2, pcall(fail))), "string")
	equal(select(2, xpcall(fail, type)), "string")
	equal(type(select(2, coroutine.resume(coroutine.create(fail)))), "string")
	local thrown = {}
	equal(select(2, pcall(error, thrown)), thrown)
end)

prowl.test("a script stops with its threads and connections, and restarts", function()
	_G.starts, _G.beats = 0, 0
	local counter = start([[
		_G.starts += 1
		game["RunService"].Heartbeat:Connect(function() _G.beats += 1 end)
		coroutine.wrap(function() while task.wait() do _G.beats += 1 end end)()
	]])
	equal(_G.starts, 0)
	for round, stop in { { "Enabled", false, true }, { "Parent", game.ServerStorage, workspace } } do
		task.wait(0.1)
		counter[stop[1]] = stop[2]
		local beats = _G.beats
		task.wait(0.1)
		assert(beats > 0 and _G.beats == beats and _G.starts == round)
		counter[stop[1]] = stop[3]
	end
end)

prowl.test("a thread outlives the script that resumed it", function()
	local waker = start("task.spawn(_G.sleeper) script:Destroy() _G.finished = true")
	_G.sleeper = coroutine.running()
	coroutine.yield()
	task.wait(0.1)
	assert(_G.finished and waker.Parent == nil)
end)

prowl.test("scripts have globals of their own, and read the world afresh", function()
	start("secret = 1 _G.height = function() return workspace.Wall.Position.Y end")
	task.wait(0.1)
	equal(getfenv().secret, nil)
	workspace.Wall.Position += Vector3.yAxis
	equal(_G.height(), 11)
	assert(not pcall(rawset, math, "pi", 3))
end)
