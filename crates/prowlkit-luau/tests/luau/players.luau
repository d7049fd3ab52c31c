local prowl = require("@prowl")
local kit = require("./kit")

local make, equal, near = kit.make, kit.equal, kit.near
local V, Players = Vector3.new, game:GetService("Players")

prowl.test("a player joins, gets a character before it is placed, and leaves", function()
	local story = {}
	Players.PlayerAdded:Connect(function(player)
		player.CharacterAdded:Connect(function(character)
			table.insert(story, `added in {character.Parent}`)
		end)
		player.CharacterRemoving:Connect(function(character)
			table.insert(story, `removing from {character.Parent}`)
		end)
	end)
	local player = prowl.addPlayer("Ada", V(-30, 0, 0))
	local character = player.Character
	equal(Players:GetPlayerFromCharacter(character), player)
	near(character.HumanoidRootPart.Position, V(-30, 3, 0))
	equal(Players.LocalPlayer, nil)
	player:Kick()
	task.wait()
	equal(table.concat(story, ", "), "added in nil, removing from Workspace")
	assert(#Players:GetPlayers() == 0 and character.Parent == nil)
end)

prowl.test("a player heals slowly, and respawns shielded at a SpawnLocation", function()
	make("SpawnLocation", { Anchored = true, Size = V(6, 1, 6), Position = V(-60, 0.5, 0), Duration = 2 }, workspace)
	local player = prowl.addPlayer("Ada", V(-30, 0, 0))
	local humanoid = player.Character.Humanoid
	humanoid.Health = 50
	task.wait(3.5)
	equal(humanoid.Health, 53)
	humanoid.Health = 0
	local died = time()
	local character = player.CharacterAdded:Wait()
	near(time() - died, Players.RespawnTime, 0.05)
	task.wait(1)
	near(character.HumanoidRootPart.Position, V(-60, 4, 0))
	assert(character:FindFirstChildOfClass("ForceField") and humanoid.Parent.Parent == nil)
	task.wait(1.1)
	assert(not character:FindFirstChildOfClass("ForceField"))
end)

prowl.test("without CharacterAutoLoads only LoadCharacter respawns", function()
	Players.CharacterAutoLoads = false
	local player = prowl.addPlayer("Ada", V(-30, 0, 0))
	local first = player.Character
	first:BreakJoints()
	task.wait(6)
	assert(player.Character == first and first.Humanoid.Health == 0)
	player:LoadCharacter()
	assert(player.Character ~= first and player.Character.Parent == workspace)
end)

prowl.test("a test can act for a client", function()
	local player = prowl.addPlayer("Ada", V(-30, 0, 0))
	local remote, question = make("RemoteEvent"), make("RemoteFunction")
	local story = kit.listen({ heard = remote.OnServerEvent })
	prowl.fire(remote.OnServerEvent, player)
	remote:FireClient(player)
	equal(story(), "heard(Ada)")
	question.OnServerInvoke = function(asker, word)
		return `{word}, {asker}`
	end
	equal(prowl.invokeServer(question, player, "Hello"), "Hello, Ada")
end)
