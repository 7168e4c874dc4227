use std::fmt;

/// How sure a rule is. `docs/fidelity.md` explains the three.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// Seen in the game.
    Observed,
    /// Not seen in the game, but it fits the evidence.
    Inferred,
    /// Ours, where the game's is not known.
    StandIn,
}

impl fmt::Display for Mark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(["observed", "inferred", "stand-in"][*self as usize])
    }
}
