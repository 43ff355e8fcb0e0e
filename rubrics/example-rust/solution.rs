fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).expect("the input is text");
    let numbers = input.split_whitespace().flat_map(str::parse);
    println!("GCD: {}", numbers.fold(0, gcd));
}
