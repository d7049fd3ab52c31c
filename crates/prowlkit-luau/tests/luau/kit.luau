-- What the tests share.

local kit = {}

function kit.make(className, properties, parent)
	local instance = Instance.new(className)
	for name, value in properties or {} do
		instance[name] = value
	end
	instance.Parent = parent
	return instance
end

function kit.block(position, size, properties)
	local part = kit.make("Part", { Anchored = true, Size = size, Position = position })
	for name, value in properties or {} do
		part[name] = value
	end
	part.Parent = workspace
	return part
end

function kit.equal(actual, expected)
	if actual ~= expected then
		error(`expected {expected}, got {actual}`, 2)
	end
end

function kit.near(actual, expected, tolerance)
	local difference = actual - expected
	local distance = if typeof(difference) == "number" then math.abs(difference) else difference.Magnitude
	if distance ~= distance or distance > (tolerance or 1e-3) then
		error(`expected about {expected}, got {actual}`, 2)
	end
end

function kit.throws(text, body, ...)
	local succeeded, message = pcall(body, ...)
	if succeeded or not string.find(message, text, 1, true) then
		error(`expected an error with "{text}", got {if succeeded then "none" else message}`, 2)
	end
end

-- Returns a function that gives what the signals have said since it was last called.
function kit.listen(signals)
	local heard = {}
	for name, signal in signals do
		signal:Connect(function(first)
			local detail = if typeof(first) == "EnumItem" then first.Name else first
			table.insert(heard, if detail == nil then name else `{name}({detail})`)
		end)
	end
	return function()
		local story = table.concat(heard, " ")
		table.clear(heard)
		return story
	end
end

return kit
