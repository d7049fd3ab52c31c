-- Calls and sets random members with random values. SUPPORT is the support table, as text.

local prowl = require("@prowl")
local V, NAN = Vector3.new, 0 / 0
local random = Random.new()

local function pick(list)
	return list[random:NextInteger(1, #list)]
end

local rig = prowl.addRig("Rig", V(-30, 0, 0))
local player = prowl.addPlayer("Ada", V(-30, 0, 5))
local objects = {
	workspace,
	player,
	player.Character,
	rig,
	rig.Humanoid,
	rig.Torso,
	rig.Torso.Neck,
	rig.PrimaryPart,
	game.PathfindingService:CreatePath(),
	game.TweenService:Create(rig.Head, TweenInfo.new(0.1), { Size = Vector3.one }),
	rig.Humanoid:LoadAnimation(Instance.new("Animation")),
}
local values = { 0, -1, 3, 1e30, math.huge, NAN, true, false, "", "Head", "Default", print, {}, objects }
for _, vector in { Vector3.zero, V(-30, 3, 0), V(NAN, 0, 0), V(1e30, 1e30, 0), -Vector3.one, V(0, -math.huge, 0) } do
	for _, value in { vector, CFrame.new(vector), CFrame.fromMatrix(V(), vector, vector), Ray.new(V(), vector) } do
		table.insert(values, value)
	end
end

local members = {}
for className, methods, events, properties in SUPPORT:match("(.-)## Datatypes"):gmatch("\n| (%w+) |(.-)|(.-)|(.-)|") do
	if not pcall(function()
		table.insert(objects, Instance.new(className, pick({ rig, rig.Torso, workspace })))
	end) then
		table.insert(objects, select(2, pcall(game.FindService, game, className)))
	end
	for kind, names in { call = methods, connect = events, set = properties } do
		for name in names:gmatch("%w+") do
			table.insert(members, { className = className, kind = kind, name = name })
		end
	end
end

local function any()
	return pick(if random:NextNumber() < 0.3 then objects else values)
end

local function misuse(object, member)
	if member.kind == "call" then
		local result = object[member.name](object, any(), any(), any())
		table.insert(objects, if typeof(result) == "Instance" and #objects < 200 then result else nil)
	elseif member.kind == "connect" then
		object[member.name]:Once(function()
			pcall(misuse, pick(objects), pick(members))
		end)
	else
		local _ = object[member.name]
		object[member.name] = any()
	end
end

for _ = 1, 120 do
	for _ = 1, 600 do
		local object, member = pick(objects), pick(members)
		if object ~= script and object:IsA(member.className) and not object:IsAncestorOf(script) then
			task.spawn(pcall, misuse, object, member)
		end
	end
	task.wait()
end
prowl.takeErrors()
