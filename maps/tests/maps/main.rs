mod damage;
mod grids;
mod ldtk;
mod support;
mod tiled_layers;
mod tiled_objects;
mod tiled_refusals;
mod tiled_shapes;
