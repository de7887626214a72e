/** What `cache` holds under `key`, made the first time that it is asked for. */
export function getOrCreate<K, V>(
  cache: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}
