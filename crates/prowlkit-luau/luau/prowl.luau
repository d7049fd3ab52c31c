--!strict
-- The helpers of @prowl that an ordinary script could have written.

local prowl: { [string]: any } = ...

local PATIENCE = 10
local ARRIVAL = 3

-- Returns the first true value of `condition`, which is tried in every frame.
function prowl.waitUntil(condition: () -> any, seconds: number?, description: string?): any
	local limit = seconds or PATIENCE
	local deadline = time() + limit
	local result = condition()
	while not result do
		if time() >= deadline then
			error(`waited {limit} s in vain{if description then ` until {description}` else ""}`, 2)
		end
		task.wait()
		result = condition()
	end
	return result
end

-- Walks a player or rig along a path. Returns whether it arrived and, if not, why.
function prowl.walk(walker: any, goal: Vector3): (boolean, string?)
	local model = if walker:IsA("Player") then walker.Character else walker
	local humanoid = model and model:FindFirstChildOfClass("Humanoid")
	local root = humanoid and humanoid.RootPart
	if not root then
		error(`{walker.Name} has no Humanoid with a root part`, 2)
	end
	local path = game:GetService("PathfindingService"):CreatePath({ AgentCanClimb = true })
	path:ComputeAsync(root.Position, goal)
	local reason = prowl.whyNoPath(path)
	if reason then
		return false, reason.message
	end
	for _, waypoint in path:GetWaypoints() do
		humanoid.Jump = waypoint.Action == Enum.PathWaypointAction.Jump
		local deadline = time() + PATIENCE
		repeat
			if humanoid.Health <= 0 or time() > deadline then
				return false, `{walker.Name} {if humanoid.Health <= 0 then "died" else "got stuck"} at {root.Position}`
			end
			humanoid:MoveTo(waypoint.Position)
			task.wait()
			local way = waypoint.Position - root.Position
		until math.sqrt(way.X ^ 2 + way.Z ^ 2) <= 1 and way.Y < 0 and humanoid.FloorMaterial ~= Enum.Material.Air
			or way.Magnitude < ARRIVAL and humanoid:GetState() == Enum.HumanoidStateType.Swimming
	end
	return true, nil
end

return table.freeze(prowl)
