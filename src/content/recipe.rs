use crate::base::Guid;

#[derive(Clone, Debug)]
pub struct CraftingRecipe {
    /// The id of the recipe's file, which is its page in the crafting menu.
    pub group: String,
    pub output: Guid,
    /// How many of `output` one crafting makes.
    pub count: u16,
    /// The crafter must stand by a model whose `crafting` is this.
    pub near: Option<String>,
    pub ingredients: Vec<(Guid, u16)>,
}

#[cfg(feature = "client")]
impl CraftingRecipe {
    pub fn is_cooked(&self) -> bool {
        self.near.as_deref() == Some("fire")
    }
}
