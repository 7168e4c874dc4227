//! What the menus and the keys ask for, each declared once.

use eframe::egui::{Context, Key, KeyboardShortcut, Modifiers};

use crate::editor::Editor;

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Open,
    Save,
    SaveAs,
    Quit,
    Undo,
    Redo,
    Add,
    Copy,
    Delete,
    SelectAll,
    SelectNone,
    Frame,
    CopyCamera,
}

const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

impl Command {
    pub const MENUS: [(&str, &[Self]); 3] = [
        ("File", &[Self::Open, Self::Save, Self::SaveAs, Self::Quit]),
        (
            "Edit",
            &[
                Self::Undo,
                Self::Redo,
                Self::Add,
                Self::Copy,
                Self::Delete,
                Self::SelectAll,
                Self::SelectNone,
            ],
        ),
        ("Camera", &[Self::Frame, Self::CopyCamera]),
    ];

    /// Its name in a menu, and its keys.
    pub fn describe(self) -> (&'static str, KeyboardShortcut) {
        let (name, modifiers, key) = match self {
            Self::Open => ("Open…", Modifiers::COMMAND, Key::O),
            Self::Save => ("Save", Modifiers::COMMAND, Key::S),
            Self::SaveAs => ("Save as…", COMMAND_SHIFT, Key::S),
            Self::Quit => ("Quit", Modifiers::COMMAND, Key::Q),
            Self::Undo => ("Undo", Modifiers::COMMAND, Key::Z),
            Self::Redo => ("Redo", Modifiers::COMMAND, Key::Y),
            Self::Add => ("Add a light", Modifiers::COMMAND, Key::N),
            Self::Copy => ("Copy the selected lights", Modifiers::COMMAND, Key::D),
            Self::Delete => ("Delete the selected lights", Modifiers::NONE, Key::Delete),
            Self::SelectAll => ("Select all", Modifiers::COMMAND, Key::A),
            Self::SelectNone => ("Select none", Modifiers::NONE, Key::Escape),
            Self::Frame => ("Frame the selected light", Modifiers::NONE, Key::F),
            Self::CopyCamera => ("Copy as render flags", Modifiers::COMMAND, Key::K),
        };
        (name, KeyboardShortcut::new(modifiers, key))
    }

    pub fn is_possible(self, editor: Option<&Editor>) -> bool {
        match (self, editor) {
            (Self::Open | Self::Quit, _) => true,
            (_, None) => false,
            (Self::Undo, Some(editor)) => editor.document.history.can_undo(),
            (Self::Redo, Some(editor)) => editor.document.history.can_redo(),
            (Self::Copy | Self::Delete | Self::SelectNone | Self::Frame, Some(editor)) => {
                !editor.selection.is_empty()
            }
            _ => true,
        }
    }

    /// The command whose keys were pressed. A text box keeps all but the File menu's.
    pub fn pressed(context: &Context, is_typing: bool) -> Option<Self> {
        let menus = &Self::MENUS[..if is_typing { 1 } else { Self::MENUS.len() }];
        let commands = menus.iter().flat_map(|menu| menu.1);
        let mut keys: Vec<_> = commands.map(|&command| (command, command.describe().1)).collect();
        if menus.len() > 1 {
            keys.push((Self::Redo, KeyboardShortcut::new(COMMAND_SHIFT, Key::Z)));
        }
        // A shortcut without Shift matches with it too.
        keys.sort_by_key(|(_, keys)| !keys.modifiers.shift);
        context.input_mut(|input| {
            keys.iter().find(|(_, keys)| input.consume_shortcut(keys)).map(|found| found.0)
        })
    }
}
