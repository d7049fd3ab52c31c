--!strict
-- prowl test examples/guard/gatehouse.rbxlx examples/guard/guard.test.luau

local prowl = require("@prowl")

local guard = workspace:WaitForChild("Guard") :: Model
local OUTSIDE, COURTYARD = Vector3.new(-20, 0, 6), Vector3.new(0, 0, -10)

local function waitForState(state: string, seconds: number)
	prowl.waitUntil(function()
		return guard:GetAttribute("State") == state
	end, seconds, `the guard is in {state}`)
end

prowl.test("the guard visits every post", function()
	for _, post in workspace:WaitForChild("Posts"):GetChildren() do
		prowl.waitUntil(function()
			return (guard:GetPivot().Position - (post :: BasePart).Position).Magnitude < 5
		end, 10, `the guard reaches {post.Name}`)
	end
end)

prowl.test("the wall hides a player", function()
	prowl.addPlayer("Visitor", OUTSIDE)
	for _ = 1, 5 do
		task.wait(0.2)
		assert(guard:GetAttribute("State") == "Patrol", "the guard saw through the wall")
	end
end)

prowl.test("a player who comes through the gate is chased and killed", function()
	local player = prowl.addPlayer("Visitor", OUTSIDE)
	assert(prowl.walk(player, COURTYARD))
	waitForState("Attack", 20)
	player.CharacterRemoving:Wait()
	waitForState("Patrol", 5)
end)

prowl.test("a cart does not fit through the gate", function()
	local path = game:GetService("PathfindingService"):CreatePath({ AgentRadius = 7 })
	path:ComputeAsync(Vector3.new(0, 0, 20), Vector3.new(0, 0, -15))
	local reason = prowl.whyNoPath(path)
	assert(reason and reason.kind == "too_narrow", reason and reason.message)
end)
