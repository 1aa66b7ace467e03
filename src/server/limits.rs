//! What the server allows. docs/server.md states the same figures.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::person::Person;
use crate::base::{ByteSize, lock};

/// The body of one request.
pub(super) const BODY: ByteSize = ByteSize::mib(2);
/// The files of one program, after unzipping.
pub(super) const PROGRAM: ByteSize = ByteSize::mib(1);
/// The files in one request.
pub(super) const FILES: usize = 500;
/// The input of a trial run.
pub(super) const INPUT: ByteSize = ByteSize::kib(256);
/// Open connections, from everyone together.
pub(super) const CONNECTIONS: usize = 4096;
/// One person's requests that are under way, live pages included.
pub(super) const OPEN_REQUESTS: usize = 64;
/// One person's submissions and trial runs that have no result yet.
pub(super) const UNFINISHED: usize = 30;
/// The same, for everyone together.
pub(super) const ALL_UNFINISHED: usize = 20_000;
/// One person's submissions and trial runs.
pub(super) const PROGRAMS: Rate = Rate { burst: 60.0, per_second: 1.0 };
/// One person's requests of any kind.
pub(super) const REQUESTS: Rate = Rate { burst: 2000.0, per_second: 200.0 };
/// Sign-ins with one link. A whole lecture hall may share the practice link.
pub(super) const SIGN_INS: Rate = Rate { burst: 500.0, per_second: 1.0 };
/// How long a client may take to send a request's headers, or leave a connection idle.
pub(super) const HEADER_TIME: Duration = Duration::from_secs(20);
/// How long a client may take to send a request's body.
pub(super) const BODY_TIME: Duration = Duration::from_secs(60);

/// So many at once, and after that so many each second.
#[derive(Clone, Copy)]
pub(super) struct Rate {
    burst: f64,
    per_second: f64,
}

/// A token bucket for each person.
pub(super) struct Throttle {
    rate: Rate,
    buckets: Mutex<HashMap<Person, (f64, Instant)>>,
}

impl Throttle {
    pub fn new(rate: Rate) -> Self {
        Self { rate, buckets: Mutex::default() }
    }

    /// Takes one token, or says how long it is until there is one.
    pub fn take(&self, person: &Person, now: Instant) -> Result<(), Duration> {
        let Rate { burst, per_second } = self.rate;
        let level = |&(tokens, since): &(f64, Instant)| {
            burst.min(tokens + now.saturating_duration_since(since).as_secs_f64() * per_second)
        };
        let mut buckets = lock(&self.buckets);
        if buckets.len() == buckets.capacity() {
            // A full bucket is the same as none, so the table holds only those who are active.
            buckets.retain(|_, bucket| level(bucket) < burst);
        }
        let tokens = buckets.get(person).map_or(burst, level);
        if tokens < 1.0 {
            return Err(Duration::from_secs_f64((1.0 - tokens) / per_second));
        }
        buckets.insert(person.clone(), (tokens - 1.0, now));
        Ok(())
    }
}

/// Counts what each person has under way.
#[derive(Clone, Default)]
pub(super) struct Tally(Arc<Mutex<HashMap<Person, usize>>>);

/// One in a [`Tally`], until it is dropped.
pub(super) struct Counted(Tally, Person);

impl Tally {
    /// `None` if the person has `most` already.
    pub fn add(&self, person: &Person, most: usize) -> Option<Counted> {
        let mut counts = lock(&self.0);
        let count = counts.entry(person.clone()).or_default();
        (*count < most).then(|| {
            *count += 1;
            Counted(self.clone(), person.clone())
        })
    }

    pub fn total(&self) -> usize {
        lock(&self.0).values().sum()
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        let mut counts = lock(&self.0.0);
        match counts.get_mut(&self.1) {
            Some(count @ 2..) => *count -= 1,
            _ => _ = counts.remove(&self.1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_the_steady_rate() {
        let throttle = Throttle::new(Rate { burst: 2.0, per_second: 0.5 });
        let (ann, bob, now) = (Person::student("ann"), Person::student("bob"), Instant::now());
        assert_eq!([(); 2].map(|()| throttle.take(&ann, now)), [Ok(()); 2]);
        assert_eq!(throttle.take(&ann, now), Err(Duration::from_secs(2)));
        assert_eq!(throttle.take(&bob, now), Ok(()));
        assert_eq!(throttle.take(&ann, now + Duration::from_secs(2)), Ok(()));
    }

    #[test]
    fn a_tally_forgets_what_has_ended() {
        let (tally, ann) = (Tally::default(), Person::student("ann"));
        let both = [tally.add(&ann, 2).unwrap(), tally.add(&ann, 2).unwrap()];
        assert!(tally.add(&ann, 2).is_none());
        drop(both);
        assert!(lock(&tally.0).is_empty());
    }
}
