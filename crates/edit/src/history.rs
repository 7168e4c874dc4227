//! Undo and redo.

use std::{collections::VecDeque, sync::Arc};

use soulslight_formats::btl::Bank;

/// The most lights that all the steps of a history hold between them: about 500 MB.
const MOST_LIGHTS: usize = 2_000_000;

/// A bank, with the states that it has been in.
#[derive(Debug, Clone)]
pub struct History {
    bank: Arc<Bank>,
    earlier: VecDeque<Arc<Bank>>,
    later: Vec<Arc<Bank>>,
}

impl History {
    /// A history that begins with `bank`.
    pub fn new(bank: impl Into<Arc<Bank>>) -> Self {
        Self { bank: bank.into(), earlier: VecDeque::new(), later: Vec::new() }
    }

    /// The bank as it is now. Each change makes a new `Arc`.
    pub fn bank(&self) -> &Arc<Bank> {
        &self.bank
    }

    /// Makes `bank` the present one as a new step, or as more of the last step if it `continues`
    /// that, as a drag does. Returns whether anything changed.
    pub fn change(&mut self, bank: Bank, continues: bool) -> bool {
        if bank.same_lights(&self.bank) {
            return false;
        }
        let old = std::mem::replace(&mut self.bank, Arc::new(bank));
        self.later.clear();
        if !continues {
            let steps = (MOST_LIGHTS / old.lights.len().max(1)).max(1);
            self.earlier.push_back(old);
            self.earlier.drain(..self.earlier.len().saturating_sub(steps));
        }
        true
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        !self.later.is_empty()
    }

    /// Goes back one step, if there is one.
    pub fn undo(&mut self) {
        if let Some(bank) = self.earlier.pop_back() {
            self.later.push(std::mem::replace(&mut self.bank, bank));
        }
    }

    /// Goes forward one step, if there is one.
    pub fn redo(&mut self) {
        if let Some(bank) = self.later.pop() {
            self.earlier.push_back(std::mem::replace(&mut self.bank, bank));
        }
    }
}
