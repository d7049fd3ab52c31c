--!strict
-- Makes the one guard a hundred, each with its own copy of the script.

local guard = workspace:WaitForChild("Guard") :: Model
for index = 1, 99 do
	local copy = guard:Clone()
	copy:PivotTo(CFrame.new(index % 10 * 10 - 45, 3, index // 10 * 5 + 5))
	copy.Parent = workspace
end
