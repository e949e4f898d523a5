//! Skins on their way to a board.

use halation_packer::board::Board;
use halation_tests::accuracy::skinning::{skinned, strays};
use halation_tests::reference::characters::Vertex;

use super::{folder, post, save};

#[test]
fn simplifying_for_a_board_keeps_the_skin() {
    let mut puppet = post();
    for _ in 0..3 {
        let between = |a: Vertex, b: Vertex| {
            let place = |it: Vertex| it.joints[0] as f64 + it.weights[1];
            let place = place(a).midpoint(place(b));
            Vertex {
                position: a.position.midpoint(b.position),
                joints: [place.floor() as usize, place.ceil() as usize, 0, 0],
                weights: [1.0 - place.fract(), place.fract(), 0.0, 0.0],
            }
        };
        let quarter = |&[a, b, c]: &[Vertex; 3]| {
            let [ab, bc, ca] = [between(a, b), between(b, c), between(c, a)];
            [a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca]
        };
        puppet.vertices = puppet
            .vertices
            .as_chunks()
            .0
            .iter()
            .flat_map(quarter)
            .collect();
    }
    let text = format!("version = 1\n[[object]]\nmodel = '{}'", save(&puppet));
    let budget = Board::find("pico-lcd-1.3").unwrap().budget();
    let packed = halation_packer::pack_text(&text, folder(), budget).unwrap();
    assert!(packed.summary().triangles < 4096);
    let (found, wanted) = (skinned(&packed.cartridge(), 1.5), puppet.skinned(0, 1.5));
    assert!(strays(&found, &wanted).all(|it| it < 0.002));
    assert!(found.iter().any(|it| it.x > 0.75), "it still bows");
}
