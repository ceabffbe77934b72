// The database and its records are those of TensorFlow.js, so that each library opens what the other stored.
import { CompositeArrayBuffer } from './composite-array-buffer';
import { type ModelStore, noSuchModel } from './model-store';
import type { ModelArtifacts, ModelArtifactsInfo } from './types';

const [DATABASE, VERSION] = ['tensorflowjs', 1];
/** The second repeats the sizes and dates, so that listing models reads no weights. */
const TABLES = ['models_store', 'model_info_store'];

interface InfoRecord {
  modelPath: string;
  modelArtifactsInfo: ModelArtifactsInfo;
}

interface ModelRecord extends InfoRecord {
  modelArtifacts: ModelArtifacts;
}

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(DATABASE, VERSION);
    opening.onupgradeneeded = () => {
      for (const table of TABLES) opening.result.createObjectStore(table, { keyPath: 'modelPath' });
    };
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
}

/** Does all of `work` or none of it, and gives the result of the request that it returns. */
async function transact<T>(
  mode: IDBTransactionMode,
  work: (models: IDBObjectStore, infos: IDBObjectStore) => IDBRequest,
): Promise<T> {
  const database = await open();
  try {
    return await new Promise<T>((resolve, reject) => {
      const transaction = database.transaction(TABLES, mode);
      const [models, infos] = TABLES.map((table) => transaction.objectStore(table));
      const request = work(models, infos);
      transaction.oncomplete = () => resolve(request.result as T);
      transaction.onabort = () => reject(transaction.error ?? new Error('IndexedDB gave up the transaction'));
    });
  } finally {
    database.close();
  }
}

export const indexedDBStore: ModelStore = {
  scheme: 'indexeddb://',

  isAvailable: () => typeof indexedDB !== 'undefined',

  async save(modelPath, artifacts, modelArtifactsInfo) {
    const modelArtifacts = { ...artifacts, weightData: CompositeArrayBuffer.join(artifacts.weightData) };
    await transact('readwrite', (models, infos) => {
      // This one goes first, since it alone can throw, for what cannot be cloned.
      models.put({ modelPath, modelArtifacts, modelArtifactsInfo } satisfies ModelRecord);
      return infos.put({ modelPath, modelArtifactsInfo } satisfies InfoRecord);
    });
  },

  async load(path) {
    const record = await transact<ModelRecord | undefined>('readonly', (models) => models.get(path));
    return record?.modelArtifacts ?? noSuchModel(this, path);
  },

  async listModels() {
    const records = await transact<InfoRecord[]>('readonly', (_, infos) => infos.getAll());
    return Object.fromEntries(records.map((record) => [record.modelPath, record.modelArtifactsInfo]));
  },

  async removeModel(path) {
    const record = await transact<InfoRecord | undefined>('readwrite', (models, infos) => {
      const found = infos.get(path);
      for (const table of [models, infos]) table.delete(path);
      return found;
    });
    return record?.modelArtifactsInfo ?? noSuchModel(this, path);
  },
};
