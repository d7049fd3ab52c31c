local prowl = require("@prowl")
local kit = require("./kit")

local make, block, equal, near = kit.make, kit.block, kit.equal, kit.near
local V, Status = Vector3.new, Enum.PathStatus
local PathfindingService = game:GetService("PathfindingService")

local function compute(from, to, parameters)
	local path = PathfindingService:CreatePath(parameters)
	path:ComputeAsync(from, to)
	return path
end

local function special(path)
	local found = {}
	for _, waypoint in path:GetWaypoints() do
		if waypoint.Action ~= Enum.PathWaypointAction.Walk then
			table.insert(found, `{waypoint.Action.Name}:{waypoint.Label}`)
		end
	end
	return table.concat(found, " ")
end

local function widest(path)
	local most = 0
	for _, waypoint in path:GetWaypoints() do
		most = math.max(most, math.abs(waypoint.Position.Z))
	end
	return most
end

prowl.test("ComputeAsync yields, and each size of agent gets its own clearance", function()
	local began = time()
	near(widest(compute(V(-30, 3, 0), V(30, 3, 0))), 22, 0.6)
	assert(time() > began)
	near(widest(compute(V(-30, 3, 0), V(30, 3, 0), { AgentRadius = 6 })), 26, 1.5)
	equal(#compute(V(-90, 3, 50), V(90, 3, 50), { WaypointSpacing = math.huge }):GetWaypoints(), 2)
end)

prowl.test("jumps are marked at the landing, and a failure says why", function()
	equal(special(compute(V(30, 3, 0), V(70, 7, 0))), "Jump:Jump")
	local path = compute(V(30, 3, 0), V(70, 7, 0), { AgentCanJump = false })
	assert(path.Status == Status.NoPath and #path:GetWaypoints() == 0)
	equal(prowl.whyNoPath(path).kind, "needs_jump")
	local partial = compute(V(30, 3, 0), V(70, 7, 0), { AgentCanJump = false, PathSettings = { SupportPartialPath = true } })
	assert(partial.Status == Status.ClosestNoPath and #partial:GetWaypoints() > 2)
	assert(prowl.walk(prowl.addRig("Jumper", V(30, 0, 0)), V(70, 4, 0)))
end)

prowl.test("modifiers steer paths as scripts add, move and remove them", function()
	local function detour()
		return widest(compute(V(-80, 3, 0), V(-20, 3, 0), { Costs = { Lava = math.huge } }))
	end
	local zone = block(V(-50, 3, 0), V(10, 8, 30), { CanCollide = false })
	local modifier = make("PathfindingModifier", { Label = "Lava" }, zone)
	assert(detour() > 14)
	zone.Position += V(0, 0, 60)
	assert(detour() < 1)
	zone.Position -= V(0, 0, 60)
	modifier:Destroy()
	assert(detour() < 1)
	make("PathfindingModifier", { PassThrough = true }, workspace.Wall)
	assert(widest(compute(V(-30, 3, 0), V(30, 3, 0))) < 1)
end)

prowl.test("a link is a Custom waypoint at its far end", function()
	local island = block(V(0, -0.5, 200), V(30, 1, 30))
	local link = make("PathfindingLink", {
		Label = "Boat",
		Attachment0 = make("Attachment", { WorldPosition = V(0, 0.5, 90) }, workspace.Ground),
		Attachment1 = make("Attachment", { Position = V(0, 0.5, 0) }, island),
	}, workspace)
	equal(special(compute(V(0, 3, 50), V(5, 3, 205))), "Custom:Boat")
	link.IsBidirectional = false
	equal(compute(V(5, 3, 205), V(0, 3, 50)).Status, Status.NoPath)
end)

prowl.test("a climb is Custom, as on Roblox", function()
	block(V(-50, 10, 0), V(20, 20, 20))
	make("TrussPart", { Anchored = true, Size = V(2, 20, 2), Position = V(-39, 10, 0) }, workspace)
	equal(special(compute(V(-20, 3, 0), V(-50, 23, 0), { AgentCanClimb = true })), "Custom:Climb")
	assert(prowl.walk(prowl.addRig("Climber", V(-20, 0, 0)), V(-50, 20, 0)))
end)

prowl.test("Blocked and Unblocked follow the world, and characters block nothing", function()
	local path = PathfindingService:FindPathAsync(V(-60, 3, 60), V(60, 3, 60))
	local story = kit.listen({ blocked = path.Blocked, unblocked = path.Unblocked })
	prowl.addRig("Bystander", V(0, 0, 60))
	task.wait(1)
	equal(story(), "")
	local crate = block(V(20, 10, 60), V(4, 20, 16))
	local index = path.Blocked:Wait()
	near(path:GetWaypoints()[index].Position.X, 20, 5)
	equal(path:CheckOcclusionAsync(1), index)
	crate:Destroy()
	task.wait(1)
	equal(story(), `blocked({index}) unblocked({index})`)
end)

prowl.test("Roblox's limits hold", function()
	kit.throws("path request is too long", compute, Vector3.zero, V(3001, 0, 0))
	kit.throws("--extensions provides it", function()
		PathfindingService:CreatePath().CalculationSecondsTimeout = 1
	end)
	equal(compute(V(0 / 0, 0, 0), Vector3.zero).Status, Status.NoPath)
end)
