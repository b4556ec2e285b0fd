use super::*;

#[test]
fn drops_the_key_and_all_above_it() {
    for keys in all_subsets() {
        for &key in Key::ALL {
            let lower: Vec<_> = keys.iter().copied().filter(|&other| other < key).collect();
            case!("{keys:?} below {key:?}")
                .advice("Which number has a 1 in every place under the key's bit?")
                .equal(set(&lower), set(&keys).below(key));
        }
    }
}
