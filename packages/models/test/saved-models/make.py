"""Writes the SavedModels in this folder with TensorFlow 2.21.

They have what is hard to get right from a description alone. Run `python make.py` here to make them again.
"""
import os
import shutil

import numpy as np
import tensorflow as tf

v1 = tf.compat.v1


def fresh(folder):
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def counting(*shape):
    return np.arange(np.prod(shape), dtype=np.float32).reshape(shape)


def partitioned():
    """TensorFlow 1, as text: variables in slices and in two data files, a vocabulary file, and two graphs."""
    with open("words.txt", "w") as file:
        file.write("zero\none\ntwo\n")
    with tf.Graph().as_default():
        with tf.device("/cpu:0"):
            rows = v1.get_variable("rows", initializer=lambda shape, dtype, partition_info: tf.zeros(shape),
                                   shape=[130, 2], partitioner=v1.fixed_size_partitioner(2), use_resource=False)
        with tf.device("/cpu:1"):
            names = tf.Variable(["é", "", "x" * 200], name="names")
        ids = v1.placeholder(tf.int32, [None], name="ids")
        words = v1.placeholder(tf.string, [None], name="words")
        table = tf.lookup.StaticHashTable(
            tf.lookup.TextFileInitializer("words.txt", tf.string, -2, tf.int64, -1), -1)
        signature = v1.saved_model.predict_signature_def
        signatures = {
            "rows": signature({"ids": ids}, {"rows": tf.gather(tf.convert_to_tensor(rows), ids)}),
            "words": signature({"words": words}, {"ids": table.lookup(words), "names": tf.identity(names)}),
        }
        with v1.Session(config=v1.ConfigProto(device_count={"CPU": 2})) as session:
            session.run(names.initializer)
            for part, values in zip(rows, np.split(counting(130, 2), 2)):
                part.load(values, session)
            builder = v1.saved_model.Builder(fresh("partitioned"))
            builder.add_meta_graph_and_variables(
                session, ["serve"], signatures, v1.get_collection(v1.GraphKeys.ASSET_FILEPATHS),
                main_op=v1.tables_initializer(), strip_default_attrs=True)
    with tf.Graph().as_default():
        x = v1.placeholder(tf.float32, [], name="x")
        builder.add_meta_graph(["train", "gpu"], {"negate": signature({"x": x}, {"y": -x})})
    builder.save(as_text=True)
    os.remove("words.txt")


def sharded():
    """TensorFlow 2: variables of several types, cut into data files at 64 bytes, and a table with its content."""
    module = tf.Module()
    module.matrix = tf.Variable(counting(3, 10))
    module.half = tf.Variable([0.5, -2], dtype=tf.float16)
    module.count = tf.Variable(7, dtype=tf.int64)
    module.unused = tf.Variable(counting(40))
    module.table = tf.lookup.experimental.MutableHashTable(tf.string, tf.float32, -1)
    module.table.insert(["a", "b"], [1.5, 2.5])

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)])
    def serve(keys):
        return {"matrix": module.matrix.read_value(), "half": module.half.read_value(), "count": module.count.read_value(),
                "found": module.table.lookup(keys)}

    policy = tf.train.experimental.MaxShardSizePolicy(64)
    tf.saved_model.save(module, fresh("sharded"), serve,
                        tf.saved_model.SaveOptions(experimental_sharding_callback=policy))
    os.remove("sharded/fingerprint.pb")


partitioned()
sharded()
