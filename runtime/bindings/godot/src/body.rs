//! A 2D or a 3D node, seen on the plane that bots live on. In 3D that is x and z.

use godot::classes::{
    CapsuleShape3D, CharacterBody2D, CharacterBody3D, CollisionObject2D, CollisionShape3D, RigidBody2D, RigidBody3D,
};
use godot::prelude::*;

#[derive(Clone)]
pub enum Body {
    Flat(Gd<Node2D>, Drive<Gd<CharacterBody2D>, Gd<RigidBody2D>>),
    Solid(Gd<Node3D>, Drive<Gd<CharacterBody3D>, Gd<RigidBody3D>>),
}

/// How a node is moved.
#[derive(Clone)]
pub enum Drive<C, R> {
    Character(C),
    Rigid(R),
    Plain,
}

pub fn on_ground(vector: Vector3) -> Vector2 {
    Vector2::new(vector.x, vector.z)
}

pub fn at_height(vector: Vector2, y: f32) -> Vector3 {
    Vector3::new(vector.x, y, vector.y)
}

/// Its bounds in the node's own frame, and whether it has no corners.
fn first_shape(node: &Gd<Node2D>) -> Option<(Rect2, bool)> {
    let body = node.clone().try_cast::<CollisionObject2D>().ok()?;
    body.get_shape_owners().as_slice().iter().find_map(|&owner| {
        let owner = owner as u32;
        let shape = |index| body.shape_owner_get_shape(owner, index);
        let bounds = (0..body.shape_owner_get_shape_count(owner)).filter_map(shape).map(|it| it.get_rect());
        let bounds = body.shape_owner_get_transform(owner) * bounds.reduce(Rect2::merge)?;
        Some((
            bounds,
            ["CircleShape2D", "CapsuleShape2D"].iter().any(|&class| shape(0).is_some_and(|it| it.is_class(class))),
        ))
    })
}

impl Body {
    pub fn of(node: Gd<Node>) -> Option<Self> {
        fn drive<C: Inherits<Node>, R: Inherits<Node>>(node: &Gd<Node>) -> Drive<Gd<C>, Gd<R>> {
            let rigid = |node: Gd<Node>| node.try_cast().map(Drive::Rigid);
            node.clone().try_cast().map(Drive::Character).or_else(rigid).unwrap_or(Drive::Plain)
        }
        let flat = node.clone().try_cast().map(|it| Self::Flat(it, drive(&node)));
        flat.or_else(|other| other.try_cast().map(|it| Self::Solid(it, drive(&node)))).ok()
    }

    pub fn is_solid(&self) -> bool {
        matches!(self, Self::Solid(..))
    }

    /// With its height, which in 2D is 0.
    pub fn position(&self) -> (Vector2, f32) {
        self.position_of(Vector2::ZERO)
    }

    /// Of a point in its own frame, such as its [`centre`](Self::centre).
    pub fn position_of(&self, point: Vector2) -> (Vector2, f32) {
        match self {
            Self::Flat(node, _) => (node.get_global_transform() * point, 0.0),
            Self::Solid(node, _) => {
                let position = node.get_global_position();
                (on_ground(position), position.y)
            }
        }
    }

    /// The middle of its first collision shape, which in 2D is often at its feet.
    pub fn centre(&self) -> Vector2 {
        match self {
            Self::Flat(node, _) => first_shape(node).map_or(Vector2::ZERO, |(bounds, _)| bounds.center()),
            Self::Solid(..) => Vector2::ZERO,
        }
    }

    /// A 2D node looks along +x, and a 3D one along -z.
    pub fn facing(&self) -> Vector2 {
        match self {
            Self::Flat(node, _) => node.get_global_transform().a,
            Self::Solid(node, _) => -on_ground(node.get_global_basis().col_c()),
        }
    }

    /// `None` for a node that physics knows no velocity of.
    pub fn velocity(&self) -> Option<Vector2> {
        match self {
            Self::Flat(_, Drive::Character(body)) => Some(body.get_velocity()),
            Self::Flat(_, Drive::Rigid(body)) => Some(body.get_linear_velocity()),
            Self::Solid(_, Drive::Character(body)) => Some(on_ground(body.get_velocity())),
            Self::Solid(_, Drive::Rigid(body)) => Some(on_ground(body.get_linear_velocity())),
            _ => None,
        }
    }

    /// Of the circle that holds its first collision shape. With any less, a box catches on corners.
    pub fn radius(&self) -> Option<f32> {
        match self {
            Self::Flat(node, _) => first_shape(node).map(|(Rect2 { size, .. }, is_round)| {
                let width = if is_round { size.x.max(size.y) } else { size.length() };
                width / 2.0 * node.get_global_scale().x.abs()
            }),
            Self::Solid(node, _) => node.get_children().iter_shared().find_map(|child| {
                let holder = child.try_cast::<CollisionShape3D>().ok()?;
                let half = match holder.get_shape()?.try_cast::<CapsuleShape3D>() {
                    Ok(capsule) => capsule.get_radius(),
                    Err(shape) => {
                        let size = shape.get("size").try_to::<Vector3>().map(|size| on_ground(size).length() / 2.0);
                        size.or_else(|_| shape.get("radius").try_to()).ok()?
                    }
                };
                Some(half * holder.get_global_basis().col_a().length())
            }),
        }
    }

    /// In 3D, what is up and down is left to gravity and to the game.
    pub fn travel(&mut self, velocity: Vector2, dt: f32) {
        match self {
            Self::Flat(_, Drive::Character(body)) => {
                body.set_velocity(velocity);
                body.move_and_slide();
            }
            Self::Flat(_, Drive::Rigid(body)) => body.set_linear_velocity(velocity),
            Self::Flat(node, Drive::Plain) => node.global_translate(velocity * dt),
            Self::Solid(_, Drive::Character(body)) => {
                let falls = body.get_motion_mode() == godot::classes::character_body_3d::MotionMode::GROUNDED;
                let fall = if falls && !body.is_on_floor() { body.get_gravity().y * dt } else { 0.0 };
                let rise = body.get_velocity().y + fall;
                body.set_velocity(at_height(velocity, rise));
                body.move_and_slide();
            }
            Self::Solid(_, Drive::Rigid(body)) => {
                let rise = body.get_linear_velocity().y;
                body.set_linear_velocity(at_height(velocity, rise));
            }
            Self::Solid(node, Drive::Plain) => node.global_translate(at_height(velocity * dt, 0.0)),
        }
    }

    pub fn face(&mut self, facing: Vector2) {
        match self {
            Self::Flat(node, _) => node.set_global_rotation(facing.angle()),
            Self::Solid(node, _) => {
                let rotation = node.get_global_rotation();
                node.set_global_rotation(Vector3 { y: (-facing.x).atan2(-facing.y), ..rotation });
            }
        }
    }
}
