local prowl = require("@prowl")
local kit = require("./kit")

local equal = kit.equal
local V = Vector3.new

prowl.test("paths are partial, unlimited, and have a timeout and a Climb action", function()
	kit.block(V(-50, 10, 0), V(20, 20, 20))
	kit.make("TrussPart", { Anchored = true, Size = V(2, 20, 2), Position = V(-39, 10, 0) }, workspace)
	local path = game.PathfindingService:CreatePath({ AgentCanClimb = true, WaypointSpacing = math.huge })
	path.CalculationSecondsTimeout = 1
	path:ComputeAsync(V(-20, 3, 0), V(-50, 23, 0))
	equal(path:GetWaypoints()[3].Action, Enum.PathWaypointAction.Climb)
	path:ComputeAsync(V(-20, 3, 0), V(4000, 3, 0))
	equal(path.Status, Enum.PathStatus.ClosestNoPath)
end)

prowl.test("PersistentLoaded passes a model", function()
	kit.make("Model", { Name = "Shrine", ModelStreamingMode = "Persistent" }, workspace)
	local story = kit.listen({ loaded = workspace.PersistentLoaded })
	prowl.addPlayer("Ada", V(-30, 0, 0))
	equal(story(), "loaded(Shrine)")
end)
