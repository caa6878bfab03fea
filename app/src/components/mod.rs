//! The pieces that pages are made of. Each has its sheet in `style/`.

pub mod button;
pub mod card;
pub mod column;
pub mod conversation;
pub mod copy;
pub mod dialog;
pub mod editable;
pub mod feed;
pub mod form;
pub mod keys;
pub mod loaded;
pub mod new_task;
pub mod older;
pub mod page;
pub mod panel;
pub mod project_form;
pub mod prose;
pub mod session;
pub mod sidebar;
pub mod tag;
pub mod task;
pub mod time;
pub mod toasts;
pub mod words;
