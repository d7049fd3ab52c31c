-- Each rig plans a path to a crossroads nearby twice a second, and follows it.
local cast = require("./cast")

for index, rig in cast.rigs do
	task.spawn(function()
		local path = game:GetService("PathfindingService"):CreatePath()
		local rows = math.random(2, 3) * if index < COUNT / 2 then 1 else -1
		local goal = cast.crossroads(index - 1 + COLUMNS * rows)
		task.wait(math.random() / 2)
		while true do
			path:ComputeAsync(rig.HumanoidRootPart.Position, goal)
			local waypoints = path:GetWaypoints()
			assert(#waypoints > 0, "no path")
			rig.Humanoid:MoveTo(waypoints[math.min(3, #waypoints)].Position)
			task.wait(0.5)
		end
	end)
end
