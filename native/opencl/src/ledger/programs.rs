//! The programs that are kept for a build's handler which runs after the driver's callback has returned.

use std::sync::{Arc, Mutex, Weak};

use clarion_core::lock;
use once_cell::sync::Lazy;

use super::answers::{self, Answers, Topic};
use super::contexts::Context;
use super::{Map, leftovers};
use crate::driver::handle::{Handle, Owned, Program};
use crate::driver::{Id, Reply};

pub struct KeptProgram {
    id: Id,
    context: Arc<Context>,
    form: Mutex<Form>,
}

/// Whoever uses one takes a copy, so the reference outlasts a query that races with the context's end.
#[derive(Clone)]
enum Form {
    Reference(Arc<Owned<Program>>),
    Answers(Arc<Answers>),
}

/// By the context's serial and the program's address, which may be another's once only the answers are left.
static KEPT: Lazy<Map<(u32, Id), Weak<KeptProgram>>> = Lazy::new(Map::default);

/// `None` if the driver refuses.
pub fn keep(program: Handle<Program>, context: Arc<Context>) -> Option<Arc<KeptProgram>> {
    let (id, serial) = (program.id(), context.serial);
    find(serial, id).or_else(|| {
        let form = Mutex::new(Form::Reference(Arc::new(program.retain().ok()?)));
        let kept = Arc::new(KeptProgram { id, context, form });
        KEPT.insert((serial, id), Arc::downgrade(&kept));
        Some(kept)
    })
}

/// Whether the program ended with the context of this serial, and only its answers are left.
pub fn is_gone(context: u32, program: Id) -> bool {
    find(context, program).is_some_and(|kept| !kept.has_reference())
}

/// A `clGet*Info` for a program that the game has released.
///
/// # Safety
/// As for that function, unless the program is kept.
pub unsafe fn ask(context: u32, program: Id, topic: Topic, name: u32, reply: Reply) -> i32 {
    let form = find(context, program).map(|kept| lock(&kept.form).clone());
    // SAFETY: as the caller promises.
    unsafe {
        match &form {
            Some(Form::Answers(answers)) => answers.give(topic, name, reply),
            _ => answers::ask_driver(program, topic, name, reply),
        }
    }
}

fn find(context: u32, program: Id) -> Option<Arc<KeptProgram>> {
    KEPT.get(&(context, program))?.upgrade()
}

impl KeptProgram {
    pub(crate) fn has_reference(&self) -> bool {
        matches!(*lock(&self.form), Form::Reference(_))
    }

    pub(crate) fn exchange_for_answers(&self) {
        let Form::Reference(reference) = lock(&self.form).clone() else { return };
        let answers = Form::Answers(Arc::new(Answers::of_program(reference.handle())));
        *lock(&self.form) = answers;
        self.let_go(reference);
    }

    fn let_go(&self, reference: Arc<Owned<Program>>) {
        if let Some(last) = Arc::into_inner(reference) {
            leftovers::release(last, &self.context);
        }
    }
}

impl Drop for KeptProgram {
    fn drop(&mut self) {
        KEPT.remove_if(&(self.context.serial, self.id), |_, kept| kept.strong_count() == 0);
        let none = Form::Answers(Arc::new(Answers::Program(Vec::new())));
        let form = std::mem::replace(&mut *lock(&self.form), none);
        if let Form::Reference(reference) = form {
            self.let_go(reference);
        }
    }
}
