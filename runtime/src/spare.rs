/// Working space that is kept only to save allocating it again. A copy starts empty.
#[derive(Default)]
pub(crate) struct Spare<T>(pub T);

impl<T: Default> Clone for Spare<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
