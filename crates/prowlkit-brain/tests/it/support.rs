use prowlkit_brain::*;

pub struct Stage;

impl Host for Stage {
    type Actor<'a> = &'a mut Vec<String>;
    type Setup = ();

    fn emit(log: &mut &mut Vec<String>, event: &Name) {
        log.push(event.to_string());
    }
}

/// Logs `+name` and `-name` (or `!name` if cancelled), and ends in `status` on its `ticks`-th tick.
pub struct Job(pub String, pub usize, pub Status);

pub fn job(name: &str, ticks: usize) -> Job {
    Job(name.into(), ticks, Status::Success)
}

pub fn failing(name: &str, ticks: usize) -> Job {
    Job(name.into(), ticks, Status::Failure)
}

pub fn endless(name: &str) -> Job {
    job(name, usize::MAX)
}

impl Action<Stage> for Job {
    type Bound = Slot<usize>;

    fn bind(&self, binder: &mut Binder<'_, Stage>) -> Slot<usize> {
        binder.local("ticks")
    }

    fn start(&self, ticks: &Slot<usize>, context: &mut Context<'_, Stage>) {
        context.set(*ticks, 0);
        context.push(format!("+{}", self.0));
    }

    fn tick(&self, ticks: &Slot<usize>, context: &mut Context<'_, Stage>) -> Status {
        let done = context.get(*ticks).expect("an action is ticked only while it runs") + 1;
        context.set(*ticks, done);
        if done >= self.1 { self.2 } else { Status::Running }
    }

    fn stop(&self, ticks: &Slot<usize>, context: &mut Context<'_, Stage>, ending: Ending) {
        context.clear(*ticks);
        context.push(format!("{}{}", if ending == Ending::Cancelled { '!' } else { '-' }, self.0));
    }
}

/// One agent that thinks ten times a second.
pub struct Rig {
    brain: Brain<Stage>,
    pub memory: Memory,
    pub log: Vec<String>,
    ticks: u32,
}

impl Rig {
    pub fn build(behaviour: impl Action<Stage>, keys: &[(&str, Value)]) -> Result<Self, BuildError> {
        let mut binder = Binder::new(&());
        keys.iter().for_each(|(name, value)| binder.declare(name, value.clone()));
        let brain = Brain::bind(behaviour, &mut binder);
        let mut memory = Memory::new(&binder.finish()?);
        memory.explain(true);
        Ok(Self { brain, memory, log: Vec::new(), ticks: 0 })
    }

    /// With each of `keys` declared and unset.
    pub fn new(behaviour: impl Action<Stage>, keys: &[&str]) -> Self {
        Self::build(behaviour, &keys.iter().map(|key| (*key, Value::None)).collect::<Vec<_>>()).unwrap()
    }

    pub fn tick(&mut self) -> Status {
        self.ticks += 1;
        self.brain.tick(&mut Context::new(&mut self.memory, &mut self.log, f64::from(self.ticks) * 0.1, 0.1))
    }

    /// The log of the next `ticks` ticks.
    pub fn run(&mut self, ticks: u32) -> String {
        (0..ticks).for_each(|_| _ = self.tick());
        std::mem::take(&mut self.log).join(" ")
    }

    pub fn halt(&mut self) {
        self.brain.halt(&mut Context::new(&mut self.memory, &mut self.log, f64::from(self.ticks) * 0.1, 0.1));
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.memory.board.set_value(key, value);
        self
    }

    pub fn state(&self) -> &str {
        self.memory.state().map_or("", Name::as_str)
    }

    pub fn why(&self) -> String {
        self.memory.why().map(ToString::to_string).unwrap_or_default()
    }
}
