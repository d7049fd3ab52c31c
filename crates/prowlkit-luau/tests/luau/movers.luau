local prowl = require("@prowl")
local kit = require("./kit")

local make, near = kit.make, kit.near
local V = Vector3.new

local function drone(position)
	local part = make("Part", { Size = V(2, 2, 2), Position = position }, workspace)
	return part, make("Attachment", nil, part)
end

prowl.test("AlignPosition flies an agent with no Humanoid along a path", function()
	local part, attachment = drone(V(-20, 1.5, 0))
	local align = make("AlignPosition", { Mode = "OneAttachment", Attachment0 = attachment, Position = part.Position, MaxVelocity = 20 }, part)
	local path = game.PathfindingService:CreatePath()
	path:ComputeAsync(part.Position, V(20, 0, 0))
	for _, waypoint in path:GetWaypoints() do
		near(waypoint.Position.Y, 0, 0.1)
		align.Position = waypoint.Position + V(0, 3, 0)
		prowl.waitUntil(function()
			assert(part.AssemblyLinearVelocity.Magnitude < 20.1)
			return (part.Position - align.Position).Magnitude < 1
		end)
	end
	task.wait(2)
	near(part.Position, V(20, 3, 0), 0.05)
end)

prowl.test("LinearVelocity slides along the floor until a wall stops it", function()
	local part, attachment = drone(V(-30, 1, 0))
	make("LinearVelocity", {
		Attachment0 = attachment,
		VelocityConstraintMode = "Plane",
		SecondaryTangentAxis = Vector3.zAxis,
		PlaneVelocity = Vector2.new(10, 0),
		MaxForce = 1e5,
	}, part)
	task.wait(1)
	near(part.Position, V(-20, 1, 0), 0.3)
	task.wait(3)
	near(part.Position, V(-2, 1, 0), 0.1)
end)

prowl.test("too little force cannot hold a part up", function()
	local part, attachment = drone(V(-30, 30, 0))
	make("LinearVelocity", { Attachment0 = attachment, MaxForce = part.Mass * workspace.Gravity / 2 }, part)
	task.wait(2)
	near(part.Position.Y, 1, 0.1)
end)

prowl.test("AlignOrientation and the BodyMovers reach their goals", function()
	local goal = CFrame.Angles(0, 2, 0)
	local new, attachment = drone(V(-30, 1, 0))
	make("AlignOrientation", { Mode = "OneAttachment", Attachment0 = attachment, CFrame = goal }, new)
	local old = drone(V(-40, 1, 0))
	make("BodyGyro", { cframe = goal, maxTorque = Vector3.one * 4e5 }, old)
	make("BodyPosition", { position = V(-40, 20, 10) }, old)
	task.wait(3)
	near(new.CFrame.LookVector, goal.LookVector, 0.01)
	near(old.CFrame.LookVector, goal.LookVector, 0.01)
	near(old.Position, V(-40, 20, 10), 0.05)
end)

prowl.test("a BodyVelocity knocks a Humanoid back, and a BodyPosition lifts it", function()
	local root = prowl.addRig("Victim", V(-30, 0, 0)).HumanoidRootPart
	game.Debris:AddItem(make("BodyVelocity", { Velocity = V(0, 0, 40), MaxForce = V(1e6, 0, 1e6) }, root), 0.5)
	task.wait(1)
	near(root.Position, V(-30, 3, 20), 1)
	make("BodyPosition", { Position = V(0, 15, 0), MaxForce = V(0, 1e6, 0) }, root)
	task.wait(2)
	near(root.Position.Y, 15, 0.2)
end)
