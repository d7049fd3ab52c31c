local prowl = require("@prowl")
local kit = require("./kit")

-- Whole NPCs, of the kinds that tutorials teach.

local make, equal = kit.make, kit.equal
local V = Vector3.new

local function nearestTagged(tag, position, range)
	local nearest
	for _, humanoid in game.CollectionService:GetTagged(tag) do
		local distance = (humanoid.RootPart.Position - position).Magnitude
		if humanoid.Health > 0 and distance < range then
			nearest, range = humanoid, distance
		end
	end
	return nearest
end

prowl.test("a zombie that plans again every quarter second rounds a wall and kills", function()
	local zombie, prey = prowl.addRig("Zombie", V(-15, 0, 0)), prowl.addRig("Prey", V(15, 0, 0))
	prey.Humanoid:AddTag("Living")
	local path, root = game.PathfindingService:CreatePath(), zombie.HumanoidRootPart
	while task.wait(0.25) and nearestTagged("Living", root.Position, 60) do
		if (prey.PrimaryPart.Position - root.Position).Magnitude < 4 then
			prey.Humanoid:TakeDamage(10)
		end
		path:ComputeAsync(root.Position, prey.PrimaryPart.Position)
		local waypoints = path:GetWaypoints()
		zombie.Humanoid:MoveTo(waypoints[math.min(3, #waypoints)].Position)
	end
	equal(prey.Humanoid.Health, 0)
end, 15)

prowl.test("a turret shoots only what it can see", function()
	local turret = make("Model", nil, workspace)
	turret.PrimaryPart = make("Part", { Anchored = true, Position = V(-20, 3, 0) }, turret)
	local player = prowl.addPlayer("Ada", V(10, 0, 0))
	local humanoid = player.Character.Humanoid
	humanoid:AddTag("Living")
	game["RunService"].Heartbeat:Connect(function()
		local eye = turret:GetPivot().Position
		local target = nearestTagged("Living", eye, 60)
		if target then
			turret:PivotTo(CFrame.lookAt(eye, target.RootPart.Position))
			local hit = workspace:Raycast(eye, turret:GetPivot().LookVector * 60)
			if hit and hit.Instance:IsDescendantOf(target.Parent) then
				target:TakeDamage(5)
			end
		end
	end)
	task.wait(2)
	equal(humanoid.Health, 100)
	local arrived, why = prowl.walk(player, V(-20, 0, 40))
	assert(not arrived and why:find("died"))
end)
