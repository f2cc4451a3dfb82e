//! For a processor that has no native code.

use crate::code::Code;
use crate::processor::Processor;

pub(crate) enum Native {}

impl Native {
    pub(crate) fn new(_: &Code) -> Option<Self> {
        None
    }

    pub(crate) fn run(&self, _: &mut Processor) {
        match *self {}
    }
}
