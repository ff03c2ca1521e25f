//! A bounded cache that forgets what has gone unused for longest.

use std::sync::Mutex;

use super::lock;

pub(crate) struct Recent<K, V> {
    /// With its bytes. The most recently used is last.
    entries: Mutex<Vec<(K, V, usize)>>,
    max_entries: usize,
    max_bytes: usize,
}

impl<K: PartialEq, V: Clone> Recent<K, V> {
    pub const fn new(max_entries: usize, max_bytes: usize) -> Self {
        Self { entries: Mutex::new(Vec::new()), max_entries, max_bytes }
    }

    pub fn get(&self, key: &K) -> Option<V> {
        let mut entries = lock(&self.entries);
        let place = entries.iter().rposition(|(known, ..)| known == key)?;
        entries[place..].rotate_left(1);
        entries.last().map(|(_, value, _)| value.clone())
    }

    /// For values whose bytes do not count.
    pub fn get_or_insert_with(&self, key: &K, make: impl FnOnce() -> V) -> V
    where
        K: Clone,
    {
        self.get(key).unwrap_or_else(|| {
            let value = make();
            self.put(key.clone(), value.clone(), 0);
            value
        })
    }

    /// A value that is larger than the whole cache is not kept.
    pub fn put(&self, key: K, value: V, bytes: usize) {
        if bytes > self.max_bytes {
            return;
        }
        let mut entries = lock(&self.entries);
        entries.retain(|(known, ..)| *known != key);
        entries.push((key, value, bytes));
        while entries.len() > self.max_entries
            || entries.iter().map(|(.., bytes)| bytes).sum::<usize>() > self.max_bytes
        {
            entries.remove(0);
        }
    }

    /// Forgets the longest unused value that `may_go`, and tells whether there was one.
    pub fn evict_oldest(&self, may_go: impl Fn(&V) -> bool) -> bool {
        let mut entries = lock(&self.entries);
        let place = entries.iter().position(|(_, value, _)| may_go(value));
        place.map(|place| entries.remove(place)).is_some()
    }

    pub fn clear(&self) {
        lock(&self.entries).clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_bounds_evict_the_longest_unused() {
        let cache = Recent::new(3, 10);
        let kept = |keys: &str| keys.chars().filter_map(|key| cache.get(&key)).collect::<String>();
        "abc".chars().for_each(|key| cache.put(key, key, 2));
        assert_eq!(kept("a"), "a");
        cache.put('d', 'd', 2);
        assert_eq!(kept("abcd"), "acd");
        cache.put('e', 'e', 8);
        cache.put('f', 'f', 11);
        assert_eq!(kept("abcdef"), "de");
    }
}
