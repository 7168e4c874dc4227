//! The picture, and what the mouse does on it.

use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Id, Painter, PointerButton, Pos2, Rect, Response, Sense,
    Stroke, StrokeKind, Ui, emath::GuiRounding, pos2, vec2,
};
use soulslight::Show;

use crate::{
    editor::Editor,
    handles::{self, Handle},
    lens::Lens,
    markers::{self, GRASP},
    navigation,
};

const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
const LINE: Stroke = Stroke { width: 1.5, color: Color32::WHITE };

/// What a drag of the left button is doing.
#[derive(Clone, Copy)]
enum Drag {
    /// The handle, and where the pointer last was.
    Handle(Handle, Pos2),
    /// The corner that the box began at.
    Box(Pos2),
}

pub struct Viewport {
    pub shows_markers: bool,
    /// That of the picture on the screen, which may lag behind the camera.
    pub lens: Option<Lens>,
    drag: Option<Drag>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { shows_markers: true, lens: None, drag: None }
    }
}

impl Viewport {
    /// `may_fly` is false while the keyboard is wanted for something else.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, may_fly: bool) {
        let rect = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        let response = ui.interact(rect, Id::unique("picture"), Sense::CLICK | Sense::DRAG);
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, Color32::BLACK);
        self.lens = None;
        match &editor.picture {
            // The atlas has a shape of its own, and is no view of the world.
            Some((picture, texture)) if picture.shot.look.show == Show::Atlas => {
                let size = texture.resolution_vec2()
                    * (rect.size() / texture.resolution_vec2()).min_elem();
                painter.image(
                    texture.id(),
                    Rect::from_center_size(rect.center(), size),
                    WHOLE,
                    Color32::WHITE,
                );
            }
            Some((picture, texture)) => {
                painter.image(texture.id(), rect, WHOLE, Color32::WHITE);
                self.lens = Some(Lens {
                    view: picture.shot.camera.view(picture.shot.size, editor.profile),
                    rect,
                });
            }
            None => {}
        }
        if let Some(lens) = self.lens {
            wipe(ui, &painter, editor, rect);
            navigation::steer(&mut editor.camera, ui, &response, &lens, may_fly);
            probe(&painter, &response, editor);
            if self.shows_markers {
                self.follow_drag(ui, &painter, &response, editor, &lens);
                self.mark(ui, &painter, &response, editor, &lens);
            }
        }
        let size = rect.size() * ui.pixels_per_point();
        editor.request(glam::Vec2::new(size.x, size.y));
    }

    fn follow_drag(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        response: &Response,
        editor: &mut Editor,
        lens: &Lens,
    ) {
        let (modifiers, start) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
        if response.drag_started_by(PointerButton::Primary) && !modifiers.alt {
            let grasp = |start| {
                Handle::under(start, editor, lens)
                    .map_or(Drag::Box(start), |it| Drag::Handle(it, start))
            };
            self.drag = start.map(grasp);
        }
        match (&mut self.drag, response.interact_pointer_pos()) {
            (Some(Drag::Handle(handle, last)), Some(pointer)) if pointer != *last => {
                handle.drag(pointer - std::mem::replace(last, pointer), editor, lens);
            }
            (Some(Drag::Box(corner)), Some(pointer)) => {
                let area = Rect::from_two_pos(*corner, pointer);
                painter.rect_stroke(area, 0.0, LINE, StrokeKind::Inside);
                if response.drag_stopped() {
                    let inside: Vec<_> = markers::places(editor, lens)
                        .filter(|it| area.contains(it.1))
                        .map(|it| it.0)
                        .collect();
                    editor.selection.retain(|index| modifiers.command && !inside.contains(index));
                    editor.selection.extend(inside);
                    ui.ctx().request_repaint();
                }
            }
            _ => {}
        }
        self.drag = self.drag.filter(|_| response.dragged());
    }

    fn mark(
        &self,
        ui: &Ui,
        painter: &Painter,
        response: &Response,
        editor: &mut Editor,
        lens: &Lens,
    ) {
        let pointer = response.hover_pos().filter(|_| !response.dragged());
        let hovered = pointer.and_then(|pointer| markers::under(pointer, editor, lens));
        if response.clicked() && editor.probe.is_none() {
            let adds = ui.input(|input| input.modifiers.command || input.modifiers.shift);
            match hovered {
                Some(index) => editor.select(index, adds),
                None => editor.selection.retain(|_| adds),
            }
            ui.ctx().request_repaint();
        }
        markers::paint(painter, editor, lens, hovered);
        let active = match self.drag {
            Some(Drag::Handle(handle, _)) => Some(handle),
            _ => pointer.and_then(|pointer| Handle::under(pointer, editor, lens)),
        };
        handles::paint(painter, editor, lens, active);
        if let Some((index, pointer)) = hovered.zip(pointer) {
            let (name, state) = (
                &editor.document.bank().lights[index].name,
                markers::State::of(editor, index).word(),
            );
            caption(
                painter,
                pointer + vec2(16.0, 0.0),
                Align2::LEFT_TOP,
                format!("{index}  {name}  {state}").trim_end(),
            );
        }
    }
}

fn caption(painter: &Painter, place: Pos2, anchor: Align2, text: &str) {
    let text = painter.layout_no_wrap(text.into(), FontId::proportional(13.0), Color32::WHITE);
    let rect = anchor.anchor_size(place, text.size());
    painter.rect_filled(rect.expand(3.0), 3.0, Color32::from_black_alpha(180));
    painter.galley(rect.min, text, Color32::WHITE);
}

/// Covers the left of the picture with the earlier bank's, up to a line that can be dragged.
fn wipe(ui: &Ui, painter: &Painter, editor: &mut Editor, rect: Rect) {
    let (Some(share), Some(before)) = (&mut editor.wipe, &editor.before) else { return };
    let left = rect.split_left_right_at_fraction(*share).0;
    painter.with_clip_rect(left).image(before.id(), rect, WHOLE, Color32::WHITE);
    painter.vline(left.right(), rect.y_range(), LINE);
    let name = if editor.document.own().is_some() { "the game's own" } else { "as opened" };
    caption(painter, left.right_top() + vec2(-10.0, 10.0), Align2::RIGHT_TOP, name);
    caption(painter, left.right_top() + vec2(10.0, 10.0), Align2::LEFT_TOP, "edited");
    let grip = Rect::from_min_max(left.right_top(), left.max).expand2(vec2(5.0, 0.0));
    let grip = ui
        .interact(grip, Id::unique("wipe"), Sense::DRAG)
        .on_hover_cursor(CursorIcon::ResizeHorizontal);
    if let Some(pointer) = grip.interact_pointer_pos() {
        *share = ((pointer.x - rect.left()) / rect.width()).clamp(0.01, 0.99);
    }
}

/// Marks the inspected pixel, and moves it to a click.
fn probe(painter: &Painter, response: &Response, editor: &mut Editor) {
    let (Some(probe), rect) = (&mut editor.probe, response.rect) else { return };
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        let share = (pointer - rect.min) / rect.size();
        *probe = glam::Vec2::new(share.x, share.y);
    }
    let place = rect.min + vec2(probe.x, probe.y) * rect.size();
    for way in [vec2(1.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0)] {
        painter.line_segment([place + way * 3.0, place + way * GRASP], LINE);
    }
}
