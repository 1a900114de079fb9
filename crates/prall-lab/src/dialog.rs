//! The desktop's dialog for opening and saving. A browser has its own.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::{fs, io};

use egui::{Button, Context, Id, Key, Modal, ScrollArea, TextEdit, Ui};

use crate::files::Kind;
use crate::theme;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    Save,
}

pub enum Answer {
    Pending,
    Cancelled,
    Chosen(PathBuf),
}

pub struct Dialog {
    pub purpose: Purpose,
    path: String,
    /// The folder that was last listed, and its entries; those of folders end in a separator.
    listing: Option<(PathBuf, io::Result<Vec<String>>)>,
}

impl Dialog {
    pub fn new(purpose: Purpose, folder: &Path, name: &str) -> Self {
        let folder = std::path::absolute(folder.join(".")).unwrap_or_default();
        Self { purpose, path: folder.join(name).to_string_lossy().into_owned(), listing: None }
    }

    pub fn show(&mut self, context: &Context) -> Answer {
        let modal = Modal::new(Id::unique("files")).show(context, |ui| self.contents(ui));
        if modal.should_close() { Answer::Cancelled } else { modal.inner }
    }

    fn contents(&mut self, ui: &mut Ui) -> Answer {
        ui.set_width((ui.ctx().content_rect().width() - 40.0).min(520.0));
        let title = ui.heading(match self.purpose {
            Purpose::Open => "Open a scene or a geometry file",
            Purpose::Save => "Save the scene as TOML",
        });
        let field =
            ui.add(TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY)).labelled_by(title.id);
        if self.listing.is_none() {
            field.request_focus();
        }
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        self.browse(ui);

        let mut path = PathBuf::from(&self.path);
        let is_file_name = !self.path.is_empty() && !self.path.ends_with(['/', MAIN_SEPARATOR]);
        // Saving never takes the place of a geometry file.
        if self.purpose == Purpose::Save && path.extension().is_none_or(|extension| extension != "toml") {
            path.add_extension("toml");
        }
        let replaces = self.purpose == Purpose::Save && path.exists();
        let label = match self.purpose {
            Purpose::Open => "Open this file",
            Purpose::Save if replaces => "Replace this file",
            Purpose::Save => "Save this file",
        };
        let buttons = ui.horizontal(|ui| {
            let is_clicked = ui.add_enabled(is_file_name, Button::new(label)).clicked();
            if ui.button("Cancel").clicked() {
                Answer::Cancelled
            } else if is_clicked || (is_entered && is_file_name && !replaces) {
                Answer::Chosen(path)
            } else {
                Answer::Pending
            }
        });
        buttons.inner
    }

    fn browse(&mut self, ui: &mut Ui) {
        let (folder, name) =
            self.path.split_at(self.path.rfind(['/', MAIN_SEPARATOR]).map_or(0, |at| at + 1));
        let (folder, kept) = (PathBuf::from(folder), if self.purpose == Purpose::Save { name } else { "" });
        self.listing.take_if(|(listed, _)| *listed != folder);
        let (_, entries) = self.listing.get_or_insert_with(|| (folder.clone(), list(&folder)));
        let mut chosen = None;
        ScrollArea::vertical().auto_shrink(false).max_height(300.0).show(ui, |ui| {
            if let Some(parent) = folder.parent()
                && ui.selectable_label(false, "Up one folder").clicked()
            {
                chosen = Some(parent.join(kept));
            }
            match entries {
                Err(error) => {
                    drop(ui.colored_label(theme::ERROR, format!("This folder cannot be read: {error}")))
                }
                Ok(entries) => {
                    for entry in
                        entries.iter().filter(|entry| ui.selectable_label(*entry == name, *entry).clicked())
                    {
                        let is_folder = entry.ends_with(MAIN_SEPARATOR);
                        chosen =
                            Some(if is_folder { folder.join(entry).join(kept) } else { folder.join(entry) });
                    }
                }
            }
        });
        if let Some(path) = chosen {
            self.path = path.to_string_lossy().into_owned();
        }
    }
}

/// Folders first, then what the lab can open.
fn list(folder: &Path) -> io::Result<Vec<String>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder.join("."))? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if path.is_dir() {
            entries.push(format!("{name}{MAIN_SEPARATOR}"));
        } else if Kind::of(&path, None) < Kind::Other {
            entries.push(name.into_owned());
        }
    }
    entries.retain(|name| !name.starts_with('.'));
    entries.sort_by_key(|name| (!name.ends_with(MAIN_SEPARATOR), name.to_lowercase()));
    Ok(entries)
}
