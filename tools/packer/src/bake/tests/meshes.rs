use std::collections::HashSet;

use glam::{DAffine3, DQuat, DVec3, Vec2};
use halation_core::geometry::{Cluster, Mesh};

use super::bake;
use crate::bake::{BakedInstance, BakedModel, Options};
use crate::model::{Alpha, Instance, Material, Model, Primitive, TextureUse};
use crate::shapes;

/// A cluster's triangles, in units of the mesh's positions.
fn triangles(mesh: &Mesh, cluster: &Cluster) -> Vec<[DVec3; 3]> {
    let point = |place: u8| {
        assert!(place < cluster.vertex_count);
        let index = cluster.first_vertex as usize + usize::from(place);
        let fine = mesh
            .fine
            .get(index)
            .map_or([0.0; 3], |fine| fine.map(f64::from));
        DVec3::from(mesh.positions[index].map(f64::from)) + DVec3::from(fine) / 65536.0
    };
    let triangles =
        &mesh.triangles[cluster.first_triangle as usize..][..cluster.triangle_count.into()];
    triangles
        .iter()
        .map(|triangle| triangle.map(point))
        .collect()
}

/// An instance's triangles in the world, wound as the core will draw them.
fn placed(baked: &BakedModel, instance: &BakedInstance) -> Vec<[DVec3; 3]> {
    let (mesh, matrix) = (baked.meshes[instance.mesh].view(), instance.transform);
    let rows = matrix
        .rows
        .map(|row| DVec3::from(row.to_array().map(f64::from)));
    let translation = DVec3::from(matrix.translation.to_array().map(f64::from));
    let scale = 2f64.powi(mesh.exponent.into()) / 32768.0;
    let place = |point: DVec3| DVec3::from(rows.map(|row| row.dot(point * scale))) + translation;
    let all = mesh
        .clusters
        .iter()
        .flat_map(|cluster| triangles(&mesh, cluster));
    all.map(|[a, b, c]| {
        if matrix.is_mirroring() {
            [a, c, b]
        } else {
            [a, b, c]
        }
        .map(place)
    })
    .collect()
}

fn plain(primitive: Primitive) -> Model {
    Model::single(primitive, Material::default())
}

fn textured(primitive: Primitive) -> Model {
    let material = Material {
        texture: Some(TextureUse::new(0)),
        ..Material::default()
    };
    Model {
        images: vec![shapes::checker(2, 1, [[0; 4], [255; 4]])],
        ..Model::single(primitive, material)
    }
}

#[test]
fn any_size_anywhere_fits() {
    for (size, distance) in [(1e-3, 0.0), (1.0, 6.4e6), (5e4, 1e5)] {
        let mut sphere = shapes::sphere(16, 8);
        sphere.transform(
            DAffine3::from_translation(DVec3::splat(distance))
                * DAffine3::from_scale(DVec3::splat(size)),
        );
        let mut model = plain(sphere);
        model.fit(100.0);
        let baked = bake(&model);
        let triangles = placed(&baked, &baked.instances[0]);
        assert_eq!(triangles.len(), baked.source_triangles);
        assert!(
            triangles
                .as_flattened()
                .iter()
                .all(|point| (point.length() - 100.0).abs() < 1e-5)
        );
    }
}

#[test]
fn instances_keep_their_place_and_their_faces_at_any_scale() {
    let mut cube = shapes::cube();
    cube.transform(DAffine3::from_translation(DVec3::X * 3.0));
    let mut model = plain(cube);
    let scales = [
        [1.0; 3],
        [2.0, -1.0, 0.5],
        [900.0, 0.01, 3.0],
        [1e-3; 3],
        [-1.0; 3],
        [4.0, 0.0, 4.0],
    ];
    let instance = |scale: [f64; 3]| Instance {
        name: String::new(),
        mesh: 0,
        transform: DAffine3::from_scale_rotation_translation(
            scale.into(),
            DQuat::from_rotation_y(1.0),
            DVec3::Y,
        ),
    };
    model.instances = scales.into_iter().chain([[0.0; 3]]).map(instance).collect();
    let baked = bake(&model);
    assert_eq!((baked.instances.len(), baked.meshes.len()), (6, 4));
    for instance in &baked.instances {
        let transform = model.instances[instance.source].transform;
        let corners: Vec<_> = model.meshes[0]
            .positions()
            .map(|it| transform.transform_point3(it))
            .collect();
        let centre = transform.transform_point3(DVec3::X * 3.0);
        for [a, b, c] in placed(&baked, instance) {
            assert!(corners.iter().any(|corner| corner.distance(a) < 1e-4));
            assert!((b - a).cross(c - a).dot(a - centre) >= 0.0);
        }
    }
}

#[test]
fn a_model_out_of_range_is_refused() {
    for transform in [
        DAffine3::from_scale(DVec3::splat(4e4)),
        DAffine3::from_translation(DVec3::X * 4e4),
    ] {
        let mut model = plain(shapes::cube());
        model.instances[0].transform = transform;
        assert!(crate::bake::model(&model, &Options::default()).is_err());
    }
}

#[test]
fn primitives_of_different_sizes_meet_exactly() {
    let mut whole = shapes::sphere(31, 17);
    let cap = Primitive {
        triangles: whole.triangles.split_off(900),
        ..whole.clone()
    };
    let mut model = plain(whole);
    model.meshes[0].primitives.push(cap);
    for fine in [false, true] {
        let baked = crate::bake::model(
            &model,
            &Options {
                fine,
                ..Options::default()
            },
        )
        .unwrap();
        assert_eq!(baked.meshes[0].view().fine.is_empty(), !fine);
        let all = baked
            .instances
            .iter()
            .flat_map(|instance| placed(&baked, instance));
        let corners =
            all.map(|triangle| triangle.map(|point| (point + 0.0).to_array().map(f64::to_bits)));
        let edges: HashSet<_> = corners
            .flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)])
            .collect();
        assert_eq!(edges.len(), 3 * baked.source_triangles);
        assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))));
    }
}

#[test]
fn bounds_hold_and_cones_cull_only_back_faces() {
    let baked = bake(&plain(shapes::torus(0.4, 128, 64)));
    let mesh = baked.meshes[0].view();
    let directions = shapes::sphere(7, 5).positions;
    let eyes: Vec<_> = [3e3, 2e4, 6e4, 1e7]
        .iter()
        .flat_map(|&far| directions.iter().map(move |it| it * far))
        .collect();
    let mut culled = 0;
    for cluster in mesh.clusters {
        assert!(usize::from(cluster.vertex_count) <= Cluster::MAX_VERTICES);
        let triangles = triangles(&mesh, cluster);
        for bounds in [cluster.bounds, mesh.bounds] {
            let [center, extent] =
                [bounds.center.map(f64::from), bounds.extent.map(f64::from)].map(DVec3::from);
            assert!(
                triangles
                    .as_flattened()
                    .iter()
                    .all(|&it| (it - center).abs().cmple(extent).all())
            );
        }
        let (center, cone) = (
            DVec3::from(cluster.bounds.center.map(f64::from)),
            cluster.cone,
        );
        for &eye in &eyes {
            let along = (center - eye).dot(cone.axis.map(f64::from).into()) / 127.0;
            if along - f64::from(cone.radius)
                >= center.distance(eye) * f64::from(cone.cutoff) / 127.0
            {
                assert!(
                    triangles
                        .iter()
                        .all(|&[a, b, c]| (b - a).cross(c - a).dot(a - eye) >= 0.0)
                );
                culled += 1;
            }
        }
    }
    assert!(
        culled * 3 > mesh.clusters.len() * eyes.len(),
        "{culled} culled"
    );
}

#[test]
fn blended_triangles_keep_their_order() {
    let sphere = shapes::sphere(24, 12);
    let baked = bake(&Model::single(
        sphere.clone(),
        Material {
            alpha: Alpha::Blend,
            ..Material::default()
        },
    ));
    let found = placed(&baked, &baked.instances[0]);
    assert_eq!(found.len(), sphere.triangles.len());
    for (found, &index) in found
        .as_flattened()
        .iter()
        .zip(sphere.triangles.as_flattened())
    {
        assert!(found.distance(sphere.positions[index as usize]) < 1e-6);
    }
}

#[test]
fn attributes_that_cannot_show_are_dropped_and_the_rest_welded() {
    let cube = Primitive {
        colors: Some(vec![glam::Vec4::ONE; 24]),
        ..shapes::cube()
    };
    let baked = bake(&Model::single(
        cube.clone(),
        Material {
            unlit: true,
            ..Material::default()
        },
    ));
    let mesh = baked.meshes[0].view();
    assert_eq!(
        [
            mesh.positions.len(),
            mesh.normals.len(),
            mesh.uvs.len(),
            mesh.colors.len()
        ],
        [8, 0, 0, 0]
    );
    let baked = bake(&textured(cube));
    let mesh = baked.meshes[0].view();
    assert_eq!(
        [mesh.positions.len(), mesh.normals.len(), mesh.uvs.len()],
        [24; 3]
    );
    assert!(mesh.normals.contains(&[0, -16384, 0]) && mesh.uvs.contains(&[Mesh::UV_ONE; 2]));
}

#[test]
fn distant_texture_coordinates_move_by_whole_pairs_of_repeats() {
    let mut plane = shapes::plane(1);
    plane
        .uvs
        .iter_mut()
        .flatten()
        .for_each(|uv| *uv += Vec2::new(5001.25, 0.0));
    let baked = bake(&textured(plane.clone()));
    assert!(
        baked.meshes[0]
            .view()
            .uvs
            .contains(&[Mesh::UV_ONE * 5 / 4, 0])
            && baked.warnings.is_empty()
    );
    plane.uvs.iter_mut().flatten().for_each(|uv| *uv *= 3000.0);
    assert_eq!(bake(&textured(plane)).warnings.len(), 1);
}

#[test]
fn a_huge_fan_keeps_all_its_triangles() {
    for rings in [1, 2] {
        let baked = bake(&plain(shapes::disc(5000, rings)));
        assert_eq!(
            placed(&baked, &baked.instances[0]).len(),
            baked.source_triangles
        );
    }
}
