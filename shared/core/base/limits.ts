const MEGABYTE = 1024 * 1024;

export const MAX_FILES = 20_000;
export const MAX_PATCH_BYTES = 100 * MEGABYTE;
/** A snapshot can be larger than a patch. */
export const MAX_UPLOAD_BYTES = 500 * MEGABYTE;
/** A file with more diff than this is listed as unreviewed; the rest of the change is still reviewed. */
export const MAX_FILE_DIFF_BYTES = 2 * MEGABYTE;
/** Data, notebooks and lock files may have more, since a model is shown only a view of them. */
export const MAX_VIEWED_DIFF_BYTES = 16 * MEGABYTE;
/** Linux allows no longer path. */
export const MAX_PATH_BYTES = 4096;
/** Of `.winnow.yml`, or of what stands in for it. */
export const MAX_SETTINGS_BYTES = 64 * 1024;
/** Keeps an execution's history under Step Functions' 25,000 events. */
export const MAX_UNITS = 1000;
/** The most that an inline Map state runs at once. */
export const MAX_PARALLEL = 40;
