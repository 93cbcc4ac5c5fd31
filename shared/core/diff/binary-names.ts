// What a name says of a file whose content is not text, or not at hand.

export const EXECUTABLE_NAME = /\.(?:exe|dll|so(?:\.\d+)*|dylib|node|wasm|[jwa]ar|class|pyc|msi|apk|dex)$/i;
export const ASSET_NAME =
  /\.(?:png|jpe?g|gif|webp|avif|ico|bmp|tiff?|psd|svg|pdf|eps|woff2?|[ot]tf|eot|mp[34]|mov|wav|ogg|flac|webm|zip|t?gz|bz2|xz|7z|(?:doc|xls|ppt)x)$/i;
const BINARY_DATA_NAME = /\.(?:bin|parquet|sqlite3?|h5|np[yz]|onnx|safetensors|pt|fbx|glb|blend)$/i;

/** Nobody expects lines of text in such a file. */
export function hasBinaryName(path: string): boolean {
  return !/\.svg$/i.test(path) && [EXECUTABLE_NAME, ASSET_NAME, BINARY_DATA_NAME].some((name) => name.test(path));
}
