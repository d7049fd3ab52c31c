--!strict
-- The half of the bindings that has to be Luau: what yields, catches errors or calls metamethods.

type Function = (...any) -> ...any

local host: { [string]: Function } = ...

-- Scripts can swap a function's globals with setfenv, so this file uses none after loading.
local protectedCall, handledCall, resume: Function = pcall :: Function, xpcall :: Function, coroutine.resume
local select, tostring, type, builtinTypeof = select, tostring, type, typeof
local concat, yield = table.concat, coroutine.yield
local magnitude, normalize = vector.magnitude, vector.normalize

-- A yielding binding first says what comes next: nil to return, true to yield, or a function to call.
local function proceed(step: any, ...: any): ...any
	if step == nil then
		return ...
	elseif step == true then
		return yield()
	end
	return (step :: Function)(...)
end

local function yielding(binding: Function): Function
	return function(...)
		return proceed(binding(...))
	end
end

-- The engine's errors arrive as objects, and scripts expect text.
local function plain(problem: any): any
	return if type(problem) == "userdata" then host.errorText(problem) else problem
end

local function caught(succeeded: boolean, ...: any): ...any
	if succeeded then
		return true, ...
	end
	return false, plain((...))
end

local function joined(...: any): string
	local words = { ... }
	for index = 1, select("#", ...) do
		words[index] = tostring(words[index])
	end
	return concat(words, " ")
end

local globals = {}

function globals.pcall(...: any): ...any
	return caught(protectedCall(...))
end

function globals.xpcall(body: Function, handler: Function, ...: any): ...any
	return handledCall(body, function(problem: any)
		return handler(plain(problem))
	end, ...)
end

globals.ypcall = globals.pcall

function globals.typeof(value: any): string
	local name = builtinTypeof(value)
	return if name == "userdata" then host.typeName(value) else name
end

function globals.print(...: any)
	host.print(joined(...))
end

function globals.warn(...: any)
	host.warn(joined(...))
end

local calendar: any, coroutines: any = os, coroutine
local date: Function, dateToTime: Function = calendar.date, calendar.time

function calendar.time(moment: any): number
	return if moment == nil then host.unixTime() else dateToTime(moment)
end

-- Servers keep UTC, and the machine's own zone must not show.
function calendar.date(format: string?, moment: number?): any
	local pattern = format or "%c"
	return date(if pattern:sub(1, 1) == "!" then pattern else "!" .. pattern, moment or host.unixTime())
end

function coroutines.resume(...: any): ...any
	return caught(resume(...))
end

local prelude = { globals = globals, yielding = yielding, close = coroutine.close, traceback = debug.traceback }

function prelude.indexVector(value: vector, key: any): any
	if key == "Magnitude" or key == "magnitude" then
		return magnitude(value)
	elseif key == "Unit" or key == "unit" then
		return normalize(value)
	end
	return host.index(value, key)
end

function prelude.remembering(index: Function, memos: { [any]: { [any]: any }? }): Function
	return function(instance: any, key: any)
		local memo = memos[instance]
		local known = memo and memo[key]
		return if known == nil then index(instance, key) else known
	end
end

function prelude.requireFrom(caller: any): Function
	return function(target: any)
		return proceed(host.require(caller, target))
	end
end

function prelude.runModule(module: any, main: Function)
	host.moduleReturned(module, main())
end

prelude.awaitModule = yielding(host.awaitModule)
prelude.dismantle = host.dismantle

function prelude.invokeWhenSet(callbackSet: any, bindable: any, ...: any): ...any
	callbackSet:Wait()
	return bindable:Invoke(...)
end

return prelude
