local prowl = require("@prowl")
local kit = require("./kit")

local make, block, equal, near = kit.make, kit.block, kit.equal, kit.near
local V = Vector3.new
local EYE, AHEAD = V(-20, 3, 0), V(40, 0, 0)

local function firstHit(params)
	local hit = workspace:Raycast(EYE, AHEAD, params)
	return hit and hit.Instance
end

prowl.test("rays see changes in the same frame", function()
	local crate = block(V(-10, 3, 0), V(2, 2, 2), { Material = Enum.Material.Wood })
	local hit = workspace:Raycast(EYE, AHEAD)
	equal(`{hit.Instance} {hit.Distance} {hit.Normal} {hit.Material.Name}`, "Part 9 -1, 0, 0 Wood")
	crate.Size = V(4, 2, 2)
	near(workspace:Raycast(EYE, AHEAD).Distance, 8)
	crate.Position += V(0, 9, 0)
	equal(firstHit(), workspace.Wall)
	workspace.Wall:Destroy()
	equal(firstHit(), nil)
end)

prowl.test("rays follow a walking character", function()
	local rig = prowl.addRig("Walker", V(-10, 0, -20))
	equal(firstHit(), workspace.Wall)
	prowl.walk(rig, V(-10, 0, 0.9))
	equal(firstHit().Parent, rig)
	prowl.walk(rig, V(-10, 0, 30))
	equal(firstHit(), workspace.Wall)
end)

prowl.test("params choose what is met", function()
	local ghost, params = block(V(-10, 3, 0), V(2, 2, 2), { CanCollide = false }), RaycastParams.new()
	equal(firstHit(params), ghost)
	params.RespectCanCollide = true
	equal(firstHit(params), workspace.Wall)
	ghost.CanQuery = false
	equal(firstHit(), workspace.Wall)
	params:AddToFilter(workspace.Wall)
	equal(firstHit(params), nil)
	params.FilterType = Enum.RaycastFilterType.Include
	equal(firstHit(params), workspace.Wall)
	params.ExcludeInstances = { workspace }
	equal(firstHit(params), nil)
end)

prowl.test("collision groups hide parts from rays of another group", function()
	local physics, params = game:GetService("PhysicsService"), RaycastParams.new()
	workspace.Wall.CollisionGroup, params.CollisionGroup = "Glass", "Sight"
	equal(firstHit(params), workspace.Wall)
	physics:RegisterCollisionGroup("Glass")
	physics:RegisterCollisionGroup("Sight")
	physics:CollisionGroupSetCollidable("Glass", "Sight", false)
	equal(firstHit(params), nil)
	equal(firstHit(), workspace.Wall)
end)

prowl.test("casts report their travel, and keep to Roblox's limits", function()
	near(workspace:Spherecast(EYE, 2, AHEAD).Distance, 17, 0.01)
	near(workspace:Blockcast(CFrame.new(EYE), V(6, 2, 2), AHEAD).Distance, 16, 0.01)
	near(workspace:Shapecast(block(EYE, V(2, 2, 2)), AHEAD).Position.X, -1, 0.01)
	kit.throws("maximum distance is 1024", workspace.Spherecast, workspace, EYE, 2, AHEAD * 100)
end)

prowl.test("overlaps use boxes, except GetPartsInPart", function()
	local ball = block(V(-30, 20, 0), V(10, 10, 10), { Shape = Enum.PartType.Ball })
	local corner = make("Part", { Size = Vector3.one, Position = V(-25.5, 24.5, 4.5) })
	equal(workspace:GetPartBoundsInBox(corner.CFrame, corner.Size)[1], ball)
	equal(workspace:GetPartBoundsInRadius(corner.Position, 0.5)[1], ball)
	equal(#workspace:GetPartsInPart(corner), 0)
	local params = OverlapParams.new()
	params.MaxParts = 2
	equal(#workspace:GetPartBoundsInRadius(Vector3.zero, 500, params), 2)
end)

prowl.test("the old queries still answer", function()
	local part, position = workspace:FindPartOnRay(Ray.new(EYE, AHEAD))
	assert(part == workspace.Wall and position == V(-1, 3, 0))
	part, position = workspace:findPartOnRayWithIgnoreList(Ray.new(EYE, AHEAD), { workspace.Wall })
	assert(part == nil and position == EYE + AHEAD)
	equal(workspace:FindPartsInRegion3WithWhiteList(Region3.new(EYE, V(70, 9, 9)), { workspace.Ledge })[1], workspace.Ledge)
end)
