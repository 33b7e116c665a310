//! Gives each expected call a call of its own.
//!
//! Taking the first that fits could starve a later, stricter expectation, so unordered calls are
//! assigned by maximum bipartite matching.

/// For each call made, the expectation that it satisfies.
pub type Takers = Vec<Option<usize>>;

/// The earliest call that fits leaves the most room for the rest.
pub fn assign_in_order(candidates: &[Vec<usize>], calls: usize) -> Takers {
    let (mut takers, mut next) = (vec![None; calls], 0);
    for (wanted, fitting) in candidates.iter().enumerate() {
        if let Some(&call) = fitting.iter().find(|&&call| call >= next) {
            (takers[call], next) = (Some(wanted), call + 1);
        }
    }
    takers
}

/// Kuhn's algorithm: an expectation takes a free call, or one whose taker can move to another.
pub fn assign_freely(candidates: &[Vec<usize>], calls: usize) -> Takers {
    fn take(
        wanted: usize,
        candidates: &[Vec<usize>],
        takers: &mut Takers,
        tried: &mut [bool],
    ) -> bool {
        let fitting = || candidates[wanted].iter().copied();
        let call = fitting().find(|&call| takers[call].is_none()).or_else(|| {
            fitting().find(|&call| {
                !std::mem::replace(&mut tried[call], true)
                    && takers[call].is_some_and(|taker| take(taker, candidates, takers, tried))
            })
        });
        call.map(|call| takers[call] = Some(wanted)).is_some()
    }
    let mut takers = vec![None; calls];
    for wanted in 0..candidates.len() {
        take(wanted, candidates, &mut takers, &mut vec![false; calls]);
    }
    takers
}

#[cfg(test)]
mod tests {
    use super::*;

    fn most_matched(candidates: &[Vec<usize>], used: u32) -> usize {
        let Some((first, rest)) = candidates.split_first() else {
            return 0;
        };
        let free = first.iter().filter(|&&call| used & (1 << call) == 0);
        free.map(|&call| 1 + most_matched(rest, used | (1 << call)))
            .fold(most_matched(rest, used), usize::max)
    }

    #[test]
    fn assigns_as_many_as_trying_every_way_does() {
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..500 {
            let candidates: Vec<Vec<usize>> = (0..5)
                .map(|_| (0..5).filter(|_| random.u8(..3) == 0).collect())
                .collect();
            let takers = assign_freely(&candidates, 5);
            assert_eq!(
                takers.iter().flatten().count(),
                most_matched(&candidates, 0)
            );
            for (call, taker) in takers.iter().enumerate() {
                assert!(taker.is_none_or(|taker| candidates[taker].contains(&call)));
            }
        }
    }
}
