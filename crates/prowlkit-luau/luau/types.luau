--!strict
-- Types for require("@prowl"). Point a .luaurc alias at this file; nothing in it ever runs.

export type Reason = {
	-- Such as "too_narrow", "too_high", "needs_jump", "forbidden" or "off_floor".
	kind: string,
	-- A sentence that names the part, label or ability at fault.
	message: string,
	position: Vector3,
	parts: { BasePart },
}

export type ScriptError = { script: string, line: number?, message: string }

export type Prowl = {
	-- Declares a test, which runs in a fresh world for at most `seconds` of simulated time.
	test: (name: string, body: () -> (), seconds: number?) -> (),
	-- Adds a Humanoid rig to Workspace, with its root 3 studs above `feet`.
	addRig: (name: string, feet: Vector3, rigType: (EnumItem | "R6" | "R15")?) -> Model,
	-- Has a player join, and returns once their character stands at `feet` or at a spawn point.
	addPlayer: (name: string, feet: Vector3?) -> Player,
	-- Walks a player or a rig along a path. Returns whether it arrived and, if not, why.
	walk: (walker: Player | Model, goal: Vector3) -> (boolean, string?),
	-- Returns the first true value of `condition`. Throws after `seconds`, 10 by default.
	waitUntil: <T>(condition: () -> T?, seconds: number?, description: string?) -> T,
	-- Why the path's last ComputeAsync did not reach its goal; nil if it did.
	whyNoPath: (path: Path) -> Reason?,
	-- Fires an event as a client would: OnServerEvent, Triggered, MouseClick, Chatted.
	fire: (signal: RBXScriptSignal, ...any) -> (),
	-- Calls a RemoteFunction's OnServerInvoke as the player's client would.
	invokeServer: (remote: RemoteFunction, player: Player, ...any) -> ...any,
	-- A Script or ModuleScript with this source and no parent.
	newScript: (className: "Script" | "ModuleScript", source: string) -> LuaSourceContainer,
	-- Takes the script errors so far, so that they do not fail the test.
	takeErrors: () -> { ScriptError },
}

return (nil :: any) :: Prowl
