//! The error that a binding throws into the script that called it.

/// A message for the script. The caller's name and line are added on the way out.
#[derive(Debug)]
pub struct Fault(pub String);

pub type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    pub fn not_simulated(owner: &str, member: &str) -> Self {
        Self(format!("{owner}.{member} exists on Roblox, but Prowlkit does not simulate it"))
    }
}

impl From<&str> for Fault {
    fn from(message: &str) -> Self {
        Self(message.to_owned())
    }
}

impl From<mlua::Error> for Fault {
    fn from(error: mlua::Error) -> Self {
        Self(message_of(&error))
    }
}

/// The text of a Luau error, without the wrapping that mlua adds.
pub fn message_of(error: &mlua::Error) -> String {
    match error {
        mlua::Error::CallbackError { cause, .. } => message_of(cause),
        mlua::Error::RuntimeError(message)
        | mlua::Error::MemoryError(message)
        | mlua::Error::SyntaxError { message, .. } => message.clone(),
        other => other.to_string(),
    }
}

/// Returns a formatted [`Fault`].
macro_rules! fail {
    ($($format:tt)*) => { return Err($crate::fault::Fault(format!($($format)*))) };
}
pub(crate) use fail;
