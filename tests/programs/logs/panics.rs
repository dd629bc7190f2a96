// One panic for each argument. The comments mark lines for the tests.
fn price_of(prices: &[u32], index: usize) -> u32 {
    prices[index] // mark: index
}

fn quantity_of(text: &str) -> u32 {
    text.parse().unwrap() // mark: unwrap
}

fn main() {
    let bug = std::env::args().nth(1).unwrap_or_default();
    match bug.as_str() {
        "index" => println!("{}", price_of(&[1, 2], bug.len())), // mark: call
        "thread" => drop(std::thread::spawn(move || quantity_of(&bug)).join()),
        "equal" => assert_eq!(bug.len(), 3), // mark: equal
        "quote" => panic!("child: thread 'main' panicked at child.rs:1:1:"), // mark: quote
        _ => println!("{}", quantity_of(&bug)),
    }
}
